#include "driver/Explanation.h"

#include "explain/Recorder.h"

#include <llvm/IR/Module.h>

namespace swell {

std::string explainModule(const llvm::Module& input, CompileOptions options, ExplanationFormat format,
                          StageTimes& times) {
  explain::Recorder recorder;
  options.import.keepNames = true;
  options.pipeline.recorder = &recorder;
  options.threads = 1;
  const ir::Module module = buildModule(input, options, times);
  const explain::Report report = std::move(recorder).report(module, input.getModuleIdentifier());
  return format == ExplanationFormat::Text   ? explain::toText(report)
         : format == ExplanationFormat::Json ? explain::toJson(report)
                                             : explain::toHtml(report);
}

} // namespace swell
