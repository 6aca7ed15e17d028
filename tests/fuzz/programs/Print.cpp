// A program as LLVM IR.
#include "Program.h"

#include <cctype>
#include <charconv>

namespace swell::fuzz {
namespace {

class Printer {
public:
  explicit Printer(const Program& program) : program_(program) {}

  std::string print() {
    text_ = join("target triple = \"amdgcn-amd-amdhsa\"\n@lds = internal addrspace(3) global [",
                 program_.lanes * kOwnBytes, " x i8] poison, align 16\n@cells = internal addrspace(3) global [",
                 kCells * kCellBytes, " x i8] poison, align 8\n");
    for (const Function& function : program_.functions)
      if (!function.blocks.empty())
        print(function);
    return text_ + join("attributes #0 = { noinline nounwind convergent \"amdgpu-flat-work-group-size\"=\"1,",
                        program_.lanes, "\" }\n");
  }

private:
  void printHead(const Function& function) {
    const char* distinct = program_.hasDistinctBuffers ? "noalias " : "";
    if (function.result)
      text_ += join("define ", function.convention, " ", function.variables[*function.result].first.type, " @",
                    function.name, "(", kContext);
    else
      text_ += join("define amdgpu_kernel void @", function.name, "(ptr addrspace(1) ", distinct,
                    "%out, ptr addrspace(1) ", distinct, "%in, ptr addrspace(4) %descriptors");
    for (unsigned i = 0; i < function.parameters; ++i)
      text_ += join(", ", function.variables[i].first.type, " %parameter", i);
    text_ += ") #0 {\n  %lane = call i32 @llvm.amdgcn.workitem.id.x()\n";
    const std::string own = join("[", kOwnBytes, " x i8]");
    text_ += "  %global = getelementptr inbounds " + own + ", ptr addrspace(1) %out, i32 %lane\n";
    if (!function.result)
      text_ += join("  %scratch = alloca ", own, ", align 16, addrspace(5)\n  %lds = getelementptr inbounds ", own,
                    ", ptr addrspace(3) @lds, i32 %lane\n");
  }

  void print(const Function& function) {
    printHead(function);
    for (unsigned i = 0; i < function.variables.size(); ++i) {
      const Expression& first = function.variables[i].first;
      const std::string value = i < function.parameters ? join("%parameter", i) : print(first);
      text_ += join("  %v", i, " = alloca ", first.type, ", addrspace(5)\n  store ", first.type, " ", value,
                    ", ptr addrspace(5) %v", i, "\n");
    }
    text_ += "  br label %b0\n";
    for (const Block* block : function.blocks) {
      text_ += join("b", block->position, ":\n");
      for (const Expression& statement : block->statements)
        print(statement);
      if (block->targets.empty())
        printReturn(function);
      else
        printBranch(*block);
    }
    text_ += "}\n";
  }

  void printReturn(const Function& function) {
    if (function.result)
      print({function.variables[*function.result].first.type,
             join("$r = load $T, ptr addrspace(5) %v", *function.result, ";ret $T $r")});
    else
      text_ += "  ret void\n";
  }

  void printBranch(const Block& block) {
    auto label = [&](size_t index) { return join("label %b", block.targets[index]->position); };
    const size_t last = block.targets.size() - 1;
    const std::string selector = block.selector ? print(*block.selector) : "";
    if (!block.selector) {
      text_ += "  br " + label(0) + "\n";
    } else if (block.selector->type == kBool) {
      text_ += join("  br i1 ", selector, ", ", label(0), ", ", label(1), "\n");
    } else {
      text_ += join("  switch ", block.selector->type, " ", selector, ", ", label(last), " [");
      for (size_t i = 0; i < last; ++i)
        text_ += join(" ", block.selector->type, " ", i, ", ", label(i));
      text_ += " ]\n";
    }
  }

  /// Returns the value.
  std::string print(const Expression& expression) {
    const std::string& pattern = expression.text;
    if (pattern.find_first_of("$#") == std::string::npos)
      return pattern;
    std::vector<std::string> operands;
    for (const Expression& operand : expression.operands)
      operands.push_back(print(operand));
    const std::string suffix = join(".", ++expressions_);
    text_ += "  ";
    for (const char *at = pattern.data(), *end = at + pattern.size(); at != end;) {
      const char sign = *at++;
      if (sign == ';') {
        text_ += "\n  ";
      } else if (sign != '$' && sign != '#') {
        text_ += sign;
      } else if (std::isdigit(*at) != 0) {
        unsigned index = 0;
        at = std::from_chars(at, end, index).ptr;
        text_ += sign == '#' ? join(expression.operands[index].type, " ", operands[index]) : operands[index];
      } else {
        const char name = *at++;
        text_ += name == 'T'   ? join(expression.type)
                 : name == 'F' ? join(program_.bufferFlags)
                               : std::string{'%', name} + suffix;
      }
    }
    text_ += '\n';
    return "%r" + suffix;
  }

  const Program& program_;
  std::string text_;
  unsigned expressions_ = 0;
};

} // namespace

std::string Program::text() const { return Printer(*this).print(); }

} // namespace swell::fuzz
