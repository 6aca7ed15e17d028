// Source: the manual of GNU as, "Assembler Directives".
#include "mc/Directives.h"

#include "mc/Scanner.h"
#include "support/Error.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

namespace swell::mc {
namespace {

using llvm::StringRef;

/// Bounds the lines that repetition adds, and the dwords of a .fill.
constexpr size_t kMostAdded = 1 << 16;

constexpr std::string_view kAlignments[] = {".align", ".balign", ".balignl", ".p2align", ".p2alignl"};

bool isWordLetter(char letter) { return llvm::isAlnum(letter) || letter == '_' || letter == '.' || letter == '$'; }

/// Comments between /* and */ become blanks, so that lines and columns stay.
std::vector<SourceLine> splitLines(StringRef text, int number) {
  std::vector<SourceLine> lines;
  bool inComment = false;
  for (StringRef rest : llvm::split(text, '\n')) {
    std::string line;
    while (!rest.empty() && (inComment || (rest.front() != ';' && !rest.starts_with("//")))) {
      const bool toggles = rest.starts_with(inComment ? "*/" : "/*");
      line.append(toggles ? 2 : 1, inComment || toggles ? ' ' : rest.front());
      rest = rest.drop_front(toggles ? 2 : 1);
      inComment ^= toggles;
    }
    if (const StringRef statement = StringRef(line).ltrim(); !statement.empty() && statement.front() != '#')
      lines.push_back({number, std::move(line)});
    ++number;
  }
  return lines;
}

class Expander {
public:
  Expander(std::vector<SourceLine> lines, std::string_view subject) : lines_(std::move(lines)), subject_(subject) {}

  std::vector<SourceLine> run() && {
    for (size_t visited = 0; next_ < lines_.size(); ++visited) {
      SourceLine line = lines_[next_++];
      try {
        if (visited == lines_.size() + kMostAdded)
          throw ParseError{1, "repetition adds more than " + std::to_string(kMostAdded) + " lines"};
        if (!obey(line))
          result_.push_back(std::move(line));
      } catch (const ParseError& error) {
        reject(subject_, line, error);
      }
    }
    if (!open_.empty())
      reject(subject_, lines_[open_.back().start - 1], {1, "it has no end"});
    return std::move(result_);
  }

private:
  /// A .rept or an .if.
  struct Block {
    bool repeats;
    size_t start;
    int64_t rounds;      ///< that are still to finish; 0 if its lines are skipped
    bool decided = true; ///< no later branch of it is taken
  };

  bool isSkipping() const { return !open_.empty() && open_.back().rounds == 0; }

  /// Returns whether that was all there is to do with the line.
  bool obey(SourceLine& line) {
    Scanner in(line.text);
    const std::string word(in.word());
    if (word == ".rept" || word.starts_with(".if") || word.starts_with(".else") || word == ".endif" ||
        word == ".endr") {
      steer(word, line);
      return true;
    }
    if (isSkipping() || llvm::is_contained(kAlignments, word))
      return true;
    const bool sets = word == ".set" || word == ".equ";
    if (!sets && (word.empty() || !in.accept("="))) {
      line.text = substituted(line.text, 0);
      return false;
    }
    const std::string name(sets ? in.word() : word);
    if (sets)
      in.expect(",");
    const int64_t value = valueAt(line, in.column());
    symbols_[name] = value;
    return true;
  }

  void steer(const std::string& word, SourceLine& line) {
    if (word == ".rept" || word.starts_with(".if")) {
      const bool skips = isSkipping();
      const int64_t rounds = skips ? 0 : operandOf(word, line);
      return open_.push_back({word == ".rept", next_, rounds, skips || rounds != 0});
    }
    if (open_.empty() || open_.back().repeats != (word == ".endr"))
      throw ParseError{1, "it ends nothing that has begun"};
    Block& block = open_.back();
    if (word.starts_with(".else")) {
      block.rounds = !block.decided && (word == ".else" || operandOf(word, line) != 0);
      block.decided |= block.rounds != 0;
    } else if (block.repeats && block.rounds > 1) {
      --block.rounds;
      next_ = block.start;
    } else {
      open_.pop_back();
    }
  }

  /// How often the lines after the directive count.
  int64_t operandOf(const std::string& word, SourceLine& line) {
    Scanner in(line.text);
    in.word();
    if (word == ".ifdef" || word == ".ifndef")
      return symbols_.contains(in.word()) == (word == ".ifdef");
    if (!llvm::is_contained({".rept", ".if", ".ifne", ".ifeq", ".elseif"}, word))
      throw ParseError{1, "the directive " + word + " is not supported"};
    const int64_t value = valueAt(line, in.column());
    return word == ".rept" ? std::max<int64_t>(value, 0) : (value == 0) == (word == ".ifeq");
  }

  /// Of the expression that is the rest of the line.
  int64_t valueAt(SourceLine& line, unsigned column) const {
    line.text = substituted(line.text, column - 1);
    const std::string expression = std::string(column - 1, ' ') + line.text.substr(column - 1);
    Scanner in(expression);
    const int64_t value = in.expression();
    if (!in.atEnd())
      in.fail("expected the end of the line");
    return value;
  }

  std::string substituted(StringRef text, size_t from) const {
    std::string result = text.take_front(symbols_.empty() ? text.size() : from).str();
    for (text = text.drop_front(result.size()); !text.empty();) {
      const StringRef word = isWordLetter(text.front()) ? text.take_while(isWordLetter) : text.take_front();
      const auto symbol = symbols_.find(word);
      result += symbol != symbols_.end() ? std::to_string(symbol->second) : word.str();
      text = text.drop_front(word.size());
    }
    return result;
  }

  std::vector<SourceLine> lines_, result_;
  std::string_view subject_;
  size_t next_ = 0;
  std::vector<Block> open_;
  llvm::StringMap<int64_t> symbols_;
};

} // namespace

std::vector<SourceLine> expandDirectives(std::string_view text, std::string_view subject, int firstNumber) {
  return Expander(splitLines(text, firstNumber), subject).run();
}

std::optional<std::vector<uint32_t>> dwordsIn(std::string_view line) {
  Scanner in(line);
  const std::string_view directive = in.word();
  const auto dword = [&] { return static_cast<uint32_t>(in.expression(INT32_MIN, UINT32_MAX)); };
  std::vector<uint32_t> dwords;
  if (directive == ".fill") {
    const int64_t count = in.expression(0, kMostAdded);
    in.expect(",");
    in.expression(sizeof(uint32_t), sizeof(uint32_t));
    dwords.assign(count, in.accept(",") ? dword() : 0);
  } else if (directive == ".long" || directive == ".int") {
    do
      dwords.push_back(dword());
    while (in.accept(","));
  } else {
    return std::nullopt;
  }
  if (!in.atEnd())
    in.fail("expected the end of the line");
  return dwords;
}

void reject(std::string_view subject, const SourceLine& line, const ParseError& error) {
  fail(std::string(subject) + ", line " + std::to_string(line.number) + ", column " + std::to_string(error.column) +
       ": " + error.message + ", in '" + line.text + "'");
}

} // namespace swell::mc
