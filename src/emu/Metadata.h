// Reading the MessagePack of a metadata note.
#pragma once

#include <llvm/BinaryFormat/MsgPackDocument.h>

#include <optional>
#include <string_view>

namespace swell::emu::metadata {

using llvm::msgpack::DocNode;

/// Fails unless the note is one whole object whose maps are keyed by strings or numbers.
void parse(std::string_view note, llvm::msgpack::Document& document);

// These fail if a node has the wrong type, and the required ones if it is absent.
DocNode* member(DocNode& map, llvm::StringRef key);
uint32_t number(DocNode& node, llvm::StringRef key);
std::optional<uint32_t> optionalNumber(DocNode& map, llvm::StringRef key);
uint32_t requiredNumber(DocNode& map, llvm::StringRef key);
llvm::StringRef requiredString(DocNode& map, llvm::StringRef key);
llvm::msgpack::ArrayDocNode& requiredArray(DocNode& map, llvm::StringRef key);

[[noreturn]] void malformed(llvm::StringRef key);

} // namespace swell::emu::metadata
