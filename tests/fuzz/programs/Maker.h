// Random expressions. Each kind is a function, which gives the IR and what it means side by side.
#pragma once

#include "Generate.h"

namespace swell::fuzz {

struct Request {
  Type type;
  bool isUniform = false; ///< a wish, which decides banks and never results
  int depth = 2;

  Request as(Type other) const { return {other, isUniform, depth}; }
  Request leaf() const { return {type, isUniform, 0}; }
};

/// Makes the expressions of one function.
class Maker {
public:
  Maker(Random& random, const Dialect& dialect, const Program& program, Function& function);

  Expression make(Request request);
  std::vector<Expression> make(Request request, unsigned count);
  /// Something with an effect on memory.
  Expression statement();
  Expression number(Type type);
  /// An integer, a float or a vector.
  Type someType();
  Type someInteger();
  Type somePointer();

  Expression read(unsigned variable) const;
  Expression assign(unsigned variable, Expression value) const;

  Random& random;
  const Dialect& dialect;
  const Program& program;
  Function& function;
  std::vector<unsigned> visible; ///< variables
  bool isConverged = false;      ///< all lanes of the work-group get here together

private:
  Expression leaf(Request request);

  // Each function leaves out some kinds and types and favours others, so that rare combinations become common
  // somewhere.
  std::vector<Expression (*)(Maker&, Request)> kinds_;
  std::vector<Type> types_;
};

// Expressions.cpp
Expression constant(Type type, Bits bits);
Expression splat(Type type, Bits element);
Expression laneId();
/// How many operands an expression's text names, if at most three.
unsigned operandsIn(std::string_view text);
/// Between any two types but pointers.
Expression convert(Expression value, Type type, bool isSigned = false);
/// `meaning` takes the width of the first operand's elements, and an element of each operand.
Expression elementwise(Type type, std::string text, std::vector<Expression> operands,
                       std::function<Bits(unsigned, Bits, Bits, Bits)> meaning);
Expression select(Expression condition, Expression ifTrue, Expression ifFalse);
Expression callOf(Maker& maker, const Function& callee, Expression depth);
Expression makeSelection(Maker& maker, Request request);
Expression makeShuffle(Maker& maker, Request request);
Expression makeElementAccess(Maker& maker, Request request);
Expression makeArrayAccess(Maker& maker, Request request);
Expression makeAssembly(Maker& maker, Request request);
Expression makeCall(Maker& maker, Request request);

// Integers.cpp. The request's type is an integer or a vector of them.
/// `name` is an instruction's, or an intrinsic's after "llvm.".
Expression binary(std::string_view name, Expression a, Expression b);
Bits applyBinary(std::string_view name, unsigned width, Bits a, Bits b);
Expression compare(std::string_view predicate, Expression a, Expression b);
Expression reduction(const char* name, Expression vector);
Expression masked(Expression value, Bits mask);
Expression makeArithmetic(Maker& maker, Request request);
Expression makeBitIdiom(Maker& maker, Request request);
Expression makeShift(Maker& maker, Request request);
Expression makeDivision(Maker& maker, Request request);
Expression makeNarrowArithmetic(Maker& maker, Request request);
Expression makeReduction(Maker& maker, Request request);
/// Gives a boolean for each element of the request's type.
Expression makeIntegerTest(Maker& maker, Request request);

// Floats.cpp. The request's type is a float or a vector of them. No NaN is signalling, and its bits are never seen.
Expression floatNumber(Random& random, Type type);
Expression floatOf(Expression integers, Type type, bool isSigned);
/// Replaces NaNs with a number.
Expression withoutNans(Expression value);
Expression makeFloat(Maker& maker, Request request);
Expression makeFloatToInteger(Maker& maker, Request request);
Expression makeFloatTest(Maker& maker, Request request);

// Memory.cpp
Expression startOf(Type pointer);
/// A load from the input, at a multiple of a loop's counter with no mask between them.
Expression stridedLoad(Maker& maker, Expression counter);
/// Fills LDS and scratch, and reads all of them back.
std::vector<Expression> initializeMemory(Random& random);
std::vector<Expression> ownContents();
Expression makePointer(Maker& maker, Request request);
Expression makeInputLoad(Maker& maker, Request request);
Expression makeOwnLoad(Maker& maker, Request request);
Expression makeOwnAtomic(Maker& maker, Request request);
Expression makeExchange(Maker& maker, Request request);
Expression makeStore(Maker& maker);
Expression makeBlockCopy(Maker& maker);
Expression makeSharedAtomic(Maker& maker);

// Descriptors.cpp
/// Instructions that leave a descriptor of raw data in `$d`.
std::string bufferAt(const char* base, unsigned bytes);
Expression makeBufferLoad(Maker& maker, Request request);
Expression makeImageLoad(Maker& maker, Request request);
Expression makeBufferStore(Maker& maker);
Expression makeImageStore(Maker& maker);

// CrossLane.cpp
Expression makeCrossLane(Maker& maker, Request request);
Expression makeVote(Maker& maker, Request request);

} // namespace swell::fuzz
