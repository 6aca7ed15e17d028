#include "emu/diff/Signature.h"

#include "support/Error.h"

#include <llvm/Support/JSON.h>

#include <algorithm>

namespace swell::emu::diff {
namespace {

using Pointee = ArgumentKind::Pointee;

constexpr ArgumentKind kArgumentKinds[] = {
    {"int"},
    {"upper", use::Integer | use::Upper},
    {"float", use::Float},
    {"halves", use::Halves},
    {"fraction", use::Opaque},
    {"double", use::Double},
    {"low", use::PointerLow},
    {"high", use::PointerHigh},
    {"records", use::Records},
    {"format", use::BufferFormat},
    {.name = "zext1", .extendedBits = 1},
    {.name = "zext8", .extendedBits = 8},
    {.name = "zext16", .extendedBits = 16},
    {.name = "sext1", .extendedBits = 1, .isSigned = true},
    {.name = "sext8", .extendedBits = 8, .isSigned = true},
    {.name = "sext16", .extendedBits = 16, .isSigned = true},
    {.name = "stacked", .extendedBits = 1, .isOnStack = true},
    {.name = "lds", .pointee = Pointee::Lds},
    {.name = "scratch", .pointee = Pointee::Scratch},
};

struct NamedConvention {
  std::string_view name;
  Convention convention = Convention::Shader;
  Stage stage = Stage::Compute;
};

constexpr NamedConvention kConventions[] = {
    {"kernel", Convention::Kernel},
    {"c", Convention::C},
    {"gfx", Convention::Graphics},
    {.name = "ls", .stage = Stage::Local},
    {.name = "hs", .stage = Stage::Hull},
    {.name = "es", .stage = Stage::Export},
    {.name = "gs", .stage = Stage::Geometry},
    {.name = "vs", .stage = Stage::Vertex},
    {.name = "ps", .stage = Stage::Pixel},
    {.name = "cs"},
};

constexpr size_t kMaxResults = 100;

template <class Row, size_t Size>
const Row& rowNamed(const Row (&rows)[Size], std::string_view name) {
  const Row* row = std::ranges::find(rows, name, &Row::name);
  if (row == std::end(rows))
    fail("a signature has the unknown word '" + std::string(name) + "'");
  return *row;
}

/// Removes the register file from the front of a word, and tells whether it is the scalar one.
bool takeRegisterFile(llvm::StringRef& word) {
  const bool isScalar = word.consume_front("s:");
  if (!isScalar && !word.consume_front("v:"))
    fail("'" + word.str() + "' in a signature starts with neither 's:' nor 'v:'");
  return isScalar;
}

Signature::Argument readArgument(llvm::StringRef word) {
  const bool isScalar = takeRegisterFile(word);
  return {isScalar, &rowNamed(kArgumentKinds, word)};
}

Signature::Result readResult(llvm::StringRef word) {
  const bool isScalar = takeRegisterFile(word);
  unsigned bits = 0;
  if (word.getAsInteger(10, bits) || bits == 0 || bits > 32)
    fail("a result in a signature has 1 to 32 bits, not '" + word.str() + "'");
  return {isScalar, ~0u >> (32 - bits)};
}

Signature readSignature(const llvm::json::Value& entry) {
  Signature signature;
  std::string convention;
  std::vector<std::string> arguments, results;
  int wave = 64, mode = 0;
  llvm::json::Path::Root root("a signature");
  llvm::json::ObjectMapper fields(entry, root);
  if (!fields || !fields.map("name", signature.name) || !fields.map("convention", convention) ||
      !fields.mapOptional("wave", wave) || !fields.mapOptional("mode", mode) ||
      !fields.mapOptional("lds", signature.exposesLds) || !fields.mapOptional("arguments", arguments) ||
      !fields.mapOptional("results", results))
    fail(llvm::toString(root.getError()));
  if ((wave != 32 && wave != 64) || results.size() > kMaxResults)
    fail("the signature of '" + signature.name + "' has an impossible wave size or too many results");
  const NamedConvention& named = rowNamed(kConventions, convention);
  signature.convention = named.convention;
  signature.stage = named.stage;
  signature.waveSize = wave;
  signature.mode = mode;
  std::ranges::transform(arguments, std::back_inserter(signature.arguments), readArgument);
  std::ranges::transform(results, std::back_inserter(signature.results), readResult);
  return signature;
}

} // namespace

std::vector<Signature> readSignatures(std::string_view text) {
  llvm::Expected<llvm::json::Value> document = llvm::json::parse(text);
  if (!document)
    fail("the signatures are not JSON: " + llvm::toString(document.takeError()));
  if (!document->getAsArray())
    fail("the signatures are not a list");
  std::vector<Signature> signatures;
  std::ranges::transform(*document->getAsArray(), std::back_inserter(signatures), readSignature);
  return signatures;
}

} // namespace swell::emu::diff
