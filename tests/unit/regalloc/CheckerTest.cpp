// The checker accepts a right allocation, and notices each way of spoiling it.
#include "Functions.h"

#include "check/Allocation.h"
#include "regalloc/Allocate.h"
#include "support/Error.h"

namespace swell::test {
namespace {

using namespace ir;

class AllocationChecker : public testing::Test {
protected:
  void SetUp() override {
    prepare(fn, R"(
      bb0: succs bb1
        %0:s@s0 %1:s@s1 %2:v@v0 = Inputs
        [%3:v %4:v] = global_load_b64 %2, _, [%0 %1]
        [%10:s %11:s] = s_load_b64 [%0 %1], _
        Jump
      bb1: preds bb0 bb1, succs bb1 bb2
        %5:v = Phi %3, %6
        %6:v = v_fmac_f32 %2, %4, %5+tied
        s_cmp_eq_u32 %0, 0
        Branch %0
      bb2: preds bb1
        %7:v = v_mul_lo_u32 %6+late, %4
        global_store_b32 %2, %7, [%0 %1]
        Return
    )");
    allocateRegisters(fn);
    checkAllocation(fn);
  }

  Inst& definitionOf(ValueId id) { return *fn.values[id].def; }

  void expectComplaint(const std::string& complaint) {
    try {
      checkAllocation(fn);
      ADD_FAILURE() << "accepted:\n" << toString(fn);
    } catch (const Error& error) {
      EXPECT_NE(std::string(error.what()).find(complaint), std::string::npos) << error.what();
    }
  }

  Function fn;
};

TEST_F(AllocationChecker, SeesAnOperandInTheWrongRegister) {
  definitionOf(7).operands()[1].reg = reg::vgpr(20);
  expectComplaint("not where it is expected");
}

TEST_F(AllocationChecker, SeesAValueThatOnlyTheSecondRoundLacks) {
  Inst& clobber = fn.create(Op::Move, {Value::physical(definitionOf(4).results()[1].reg)}, {Value::constant(0)});
  std::vector<Inst*>& insts = fn.blocks[definitionOf(6).block].insts;
  insts.insert(insts.end() - 1, &clobber);
  expectComplaint("v_fmac_f32");
}

TEST_F(AllocationChecker, SeesAPhiThatNoMoveFills) {
  definitionOf(5).results()[0].reg = reg::vgpr(20);
  expectComplaint("Phi");
}

TEST_F(AllocationChecker, SeesABrokenTuple) {
  definitionOf(3).results()[1].reg = reg::vgpr(20);
  expectComplaint("consecutive");
}

TEST_F(AllocationChecker, SeesAMisalignedTuple) {
  definitionOf(10).results()[0].reg = reg::sgpr(21);
  definitionOf(10).results()[1].reg = reg::sgpr(22);
  expectComplaint("misaligned");
}

TEST_F(AllocationChecker, SeesABrokenTie) {
  definitionOf(6).results()[0].reg = reg::vgpr(20);
  expectComplaint("tied");
}

TEST_F(AllocationChecker, SeesAResultOnALateOperand) {
  definitionOf(7).results()[0].reg = definitionOf(7).operands()[0].reg;
  expectComplaint("late");
}

TEST_F(AllocationChecker, SeesABrokenBudget) {
  fn.budget.vgprs = 2;
  expectComplaint("budget");
}

TEST_F(AllocationChecker, SeesAValueThatACallDestroys) {
  fn.callees = {0};
  std::vector<Inst*>& insts = fn.blocks[definitionOf(7).block].insts;
  insts.insert(insts.begin(), &fn.create(Op::Call, 0, 0));
  expectComplaint("not where it is expected");
}

} // namespace
} // namespace swell::test
