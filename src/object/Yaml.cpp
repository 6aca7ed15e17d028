#include "object/Yaml.h"

#include "support/Error.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/BinaryFormat/MsgPackDocument.h>

namespace swell::object {
namespace {

using llvm::msgpack::Object;
using llvm::msgpack::Type;

constexpr size_t kKeyColumns = 16;

class YamlWriter {
public:
  explicit YamlWriter(std::string_view msgpack) : reader_(msgpack) {}

  std::string run() && {
    text_ = "---";
    writeMap(next().Length, 0, false);
    return std::move(text_) + "\n...\n";
  }

private:
  Object next() {
    Object object;
    if (!llvm::cantFail(reader_.read(object)))
      internalError("the metadata is not valid MsgPack");
    return object;
  }

  void startLine(size_t indent) { (text_ += '\n').append(indent, ' '); }

  void writeMap(size_t size, size_t indent, bool followsDash) {
    for (size_t entry = 0; entry < size; ++entry) {
      if (entry != 0 || !followsDash)
        startLine(indent);
      const llvm::StringRef key = next().Raw;
      text_.append(key) += ':';
      if (const Object value = next(); value.Kind == Type::Array && value.Length != 0) {
        writeArray(value.Length, indent + 2);
      } else {
        text_.append(key.size() < kKeyColumns ? kKeyColumns - key.size() : 1, ' ');
        writeScalar(value);
      }
    }
  }

  void writeArray(size_t size, size_t indent) {
    for (size_t index = 0; index < size; ++index) {
      startLine(indent);
      text_ += "- ";
      if (const Object element = next(); element.Kind == Type::Map)
        writeMap(element.Length, indent + 2, true);
      else
        writeScalar(element);
    }
  }

  void writeScalar(const Object& value) {
    switch (value.Kind) {
    case Type::String: text_ += spell(value.Raw); return;
    case Type::UInt: text_ += std::to_string(value.UInt); return;
    case Type::Boolean: text_ += value.Bool ? "true" : "false"; return;
    case Type::Array: text_ += "[]"; return;
    default: internalError("the metadata has a value that cannot be printed");
    }
  }

  /// LLVM knows which strings need quotes or a tag. Most of them recur.
  llvm::StringRef spell(llvm::StringRef string) {
    const auto [entry, isNew] = spellings_.try_emplace(string);
    if (isNew) {
      llvm::msgpack::Document document;
      document.getRoot().getMap(/*Convert=*/true)["key"] = document.getNode(string);
      std::string whole;
      llvm::raw_string_ostream out(whole);
      document.toYAML(out);
      entry->second = llvm::StringRef(whole).split(':').second.ltrim(' ').rsplit("\n...").first;
    }
    return entry->second;
  }

  llvm::msgpack::Reader reader_;
  llvm::StringMap<std::string> spellings_;
  std::string text_;
};

} // namespace

std::string toYaml(std::string_view msgpack) { return YamlWriter(msgpack).run(); }

} // namespace swell::object
