#include "emu/Metadata.h"

#include "support/Error.h"

#include <llvm/BinaryFormat/MsgPackReader.h>

namespace swell::emu::metadata {
namespace {

/// Whether a note is one whole object whose maps are keyed by strings or numbers. LLVM's parser crashes on some other
/// keys.
bool hasPlainKeys(std::string_view note) {
  using llvm::msgpack::Type;
  struct Container {
    uint64_t remaining;
    bool isMap;
  };
  llvm::msgpack::Reader reader{llvm::StringRef(note)};
  for (std::vector<Container> open{{1, false}}; !open.empty();) {
    if (open.back().remaining == 0) {
      open.pop_back();
      continue;
    }
    const bool isKey = open.back().remaining-- % 2 == 0 && open.back().isMap;
    llvm::msgpack::Object object;
    if (!llvm::expectedToOptional(reader.read(object)).value_or(false) ||
        (isKey && object.Kind != Type::String && object.Kind != Type::UInt))
      return false;
    if (object.Kind == Type::Map || object.Kind == Type::Array)
      open.push_back({uint64_t{object.Length} << (object.Kind == Type::Map), object.Kind == Type::Map});
  }
  return true;
}

DocNode& requiredMember(DocNode& map, llvm::StringRef key, llvm::msgpack::Type type) {
  DocNode* node = member(map, key);
  if (!node || node->getKind() != type)
    malformed(key);
  return *node;
}

} // namespace

void parse(std::string_view note, llvm::msgpack::Document& document) {
  if (!hasPlainKeys(note) || !document.readFromBlob(note, /*Multi=*/false))
    fail("the metadata is not valid MessagePack");
}

void malformed(llvm::StringRef key) { fail("the metadata has no valid '" + key.str() + "'"); }

DocNode* member(DocNode& map, llvm::StringRef key) {
  if (!map.isMap())
    malformed(key);
  const auto found = map.getMap().find(key);
  return found == map.getMap().end() ? nullptr : &found->second;
}

uint32_t number(DocNode& node, llvm::StringRef key) {
  if (node.getKind() != llvm::msgpack::Type::UInt || node.getUInt() > UINT32_MAX)
    malformed(key);
  return static_cast<uint32_t>(node.getUInt());
}

std::optional<uint32_t> optionalNumber(DocNode& map, llvm::StringRef key) {
  DocNode* node = member(map, key);
  return node ? std::optional(number(*node, key)) : std::nullopt;
}

uint32_t requiredNumber(DocNode& map, llvm::StringRef key) {
  return number(requiredMember(map, key, llvm::msgpack::Type::UInt), key);
}

llvm::StringRef requiredString(DocNode& map, llvm::StringRef key) {
  return requiredMember(map, key, llvm::msgpack::Type::String).getString();
}

llvm::msgpack::ArrayDocNode& requiredArray(DocNode& map, llvm::StringRef key) {
  return requiredMember(map, key, llvm::msgpack::Type::Array).getArray();
}

} // namespace swell::emu::metadata
