#include "LlcOptions.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace swell {
namespace {

namespace cl = llvm::cl;

// A name that ends in '=' takes a value. Source: llc-22 --help-hidden.
constexpr llvm::StringLiteral kIgnored =
    // Instruction selection, scheduling and allocation.
    "global-isel global-isel-abort= new-reg-bank-select fast-isel fast-isel-abort= combiner-global-alias-analysis "
    "pre-RA-sched= enable-misched enable-post-misched misched= misched-prera-direction= misched-postra-direction= "
    "misched-cluster misched-postra misched-regpressure misched-limit= post-RA-scheduler disable-post-ra regalloc= "
    "sgpr-regalloc= vgpr-regalloc= wwm-regalloc= optimize-regalloc enable-ipra enable-subreg-liveness "
    "join-liveintervals sink-insts-to-avoid-spills split-spill-mode= greedy-regclass-priority-trumps-globalness "
    "greedy-reverse-local-assignment "
    // Other passes.
    "enable-new-pm enable-tail-merge tail-dup-size= tail-dup-placement disable-tail-duplicate disable-early-taildup "
    "disable-branch-fold disable-block-placement disable-machine-licm disable-postra-machine-licm disable-machine-cse "
    "disable-machine-sink disable-machine-dce disable-copyprop disable-peephole disable-cgp disable-lsr "
    "disable-constant-hoisting disable-licm-promotion disable-promote-alloca-to-lds disable-promote-alloca-to-vector "
    "disable-tail-calls disable-simplify-libcalls disable-early-ifcvt enable-machine-outliner "
    "structurizecfg-skip-uniform-regions structurizecfg-relaxed-uniform-regions simplifycfg-sink-common "
    "simplifycfg-require-and-preserve-domtree unroll-threshold= inline-threshold= spec-exec-max-speculation-cost= "
    "align-loops= align-all-functions= align-all-blocks= frame-pointer= "
    // Licences to be less exact, the last two of them from earlier versions.
    "enable-no-infs-fp-math enable-no-nans-fp-math enable-no-signed-zeros-fp-math enable-no-trapping-fp-math "
    "enable-unsafe-fp-math enable-approx-func-fp-math "
    // The arrangement of the output, and what llc reports about itself.
    "function-sections data-sections unique-section-names addrsig asm-verbose show-mc-encoding asm-show-inst "
    "mc-relax-all dwarf-version= debugger-tune= thread-model= float-abi= disable-verify verify-each verify-regalloc "
    "verify-coalescing verify-misched verify-dom-info stats debug-pass= pass-remarks= pass-remarks-analysis= "
    "pass-remarks-missed= print-before= print-before-all no-warn fatal-warnings color "
    // The AMDGPU target's own.
    "amdgpu-any-address-space-out-arguments amdgpu-atomic-optimizer-strategy= amdgpu-attributor-enable "
    "amdgpu-barrier-signal-wait-latency= amdgpu-bypass-slow-div amdgpu-dce-in-ra "
    "amdgpu-disable-clustered-low-occupancy-reschedule amdgpu-disable-loop-alignment "
    "amdgpu-disable-unclustered-high-rp-reschedule amdgpu-dpp-combine amdgpu-dump-hsa-metadata amdgpu-early-ifcvt "
    "amdgpu-early-inline-all amdgpu-enable-delay-alu amdgpu-enable-image-intrinsic-optimizer "
    "amdgpu-enable-lower-exec-sync amdgpu-enable-merge-m0 amdgpu-enable-pre-ra-optimizations "
    "amdgpu-enable-promote-kernel-arguments amdgpu-enable-remove-incompatible-functions "
    "amdgpu-enable-rewrite-partial-reg-uses amdgpu-enable-uniform-intrinsic-combine amdgpu-enable-vopd "
    "amdgpu-expert-scheduling-mode amdgpu-function-calls amdgpu-hard-clause-length-limit= "
    "amdgpu-igrouplp-exact-solver amdgpu-igrouplp-exact-solver-cost-heur amdgpu-igrouplp-exact-solver-cutoff= "
    "amdgpu-igrouplp-exact-solver-max-branches= amdgpu-indirect-access-weight= "
    "amdgpu-indirect-call-specialization-threshold= amdgpu-inline-arg-alloca-cost= amdgpu-inline-arg-alloca-cutoff= "
    "amdgpu-inline-max-bb= amdgpu-internalize-symbols amdgpu-ir-lower-kernel-arguments amdgpu-kernarg-preload "
    "amdgpu-kernarg-preload-count= amdgpu-large-stride-threshold= amdgpu-large-stride-weight= "
    "amdgpu-limit-wave-threshold= amdgpu-link-time-closed-world amdgpu-load-store-vectorizer "
    "amdgpu-long-branch-factor= amdgpu-loop-prefetch amdgpu-lower-module-lds-strategy= amdgpu-max-memory-clause= "
    "amdgpu-max-return-arg-num-regs= amdgpu-membound-threshold= amdgpu-memcpy-loop-unroll= amdgpu-mfma-padding-ratio= "
    "amdgpu-mfma-vgpr-form amdgpu-mode-register amdgpu-nsa-threshold= amdgpu-opt-exec-mask-pre-ra "
    "amdgpu-opt-vgpr-liverange amdgpu-prealloc-sgpr-spill-vgprs amdgpu-prelink "
    "amdgpu-print-max-reg-pressure-regusage-after-scheduler amdgpu-print-max-reg-pressure-regusage-before-scheduler "
    "amdgpu-print-rp-downward amdgpu-promote-alloca-to-vector-limit= amdgpu-promote-alloca-to-vector-max-regs= "
    "amdgpu-promote-alloca-to-vector-vgpr-ratio= amdgpu-reassign-regs amdgpu-scalar-ir-passes "
    "amdgpu-scalarize-global-loads amdgpu-sched-strategy= amdgpu-schedule-metric-bias= "
    "amdgpu-schedule-relaxed-occupancy amdgpu-scheduler-pending-queue-limit= amdgpu-sdwa-peephole "
    "amdgpu-set-wave-priority amdgpu-set-wave-priority-valu-insts-threshold= amdgpu-sgpr-hazard-boundary-cull "
    "amdgpu-sgpr-hazard-mem-wait-cull amdgpu-sgpr-hazard-mem-wait-cull-threshold= amdgpu-sgpr-hazard-wait "
    "amdgpu-simplify-libcall amdgpu-snop-padding= amdgpu-stress-function-calls amdgpu-super-align-lds-globals "
    "amdgpu-unroll-max-block-to-analyze= amdgpu-unroll-runtime-local amdgpu-unroll-threshold-if= "
    "amdgpu-unroll-threshold-local= amdgpu-unroll-threshold-private= amdgpu-use-aa-in-codegen "
    "amdgpu-use-amdgpu-trackers amdgpu-use-divergent-register-indexing amdgpu-use-native amdgpu-verify-hsa-metadata "
    "amdgpu-vgpr-index-mode amdgpu-waitcnt-forcezero amdgpu-waitcnt-load-forcezero ";

constexpr llvm::StringLiteral kRefused =
    "run-pass= passes= start-before= start-after= stop-before= stop-after= load= load-pass-plugin= split-dwarf-file= "
    "split-dwarf-output= pass-remarks-output= stack-size-section basic-block-sections= emulated-tls exception-model= "
    "trap-unreachable amdgpu-assume-dynamic-stack-object-size= amdgpu-assume-external-call-stack-size= "
    "amdgpu-asan-instrument-lds amdgpu-enable-sw-lower-lds amdgpu-enable-hipstdpar amdgpu-enable-lower-module-lds "
    "amdgpu-lower-global-ctor-dtor ";

bool mayNeedMoreOptions(llvm::StringRef word) {
  if (!word.starts_with('-'))
    return word.starts_with('@');
  const llvm::StringRef name = word.ltrim('-').split('=').first;
  const auto& known = cl::getRegisteredOptions();
  // The likes of -O2 and -j8 are a letter and a number.
  return !name.empty() && !known.contains(name) && !known.contains(name.rtrim("0123456789"));
}

} // namespace

LlcOptions::LlcOptions(std::span<const char* const> words) {
  if (std::ranges::none_of(words, mayNeedMoreOptions))
    return;
  add(ignored_, kIgnored);
  add(refused_, kRefused);
}

void LlcOptions::add(Options& options, llvm::StringRef names) {
  for (llvm::StringRef name : llvm::split(names.rtrim(), ' ')) {
    const cl::ValueExpected value = name.consume_back("=") ? cl::ValueRequired : cl::ValueOptional;
    options.emplace_back(name, value, cl::Hidden);
  }
}

std::string LlcOptions::namesGiven(const Options& options) {
  std::string names;
  for (const cl::Option& option : options)
    if (option.getNumOccurrences() != 0)
      names.append(names.empty() ? "-" : ", -").append(option.ArgStr);
  return names;
}

} // namespace swell
