// From the bitcode of a device pass to its images.
#include "compiler/link/diagnostics.hpp"
#include "compiler/link/llvm_tools.hpp"
#include "compiler/link/module.hpp"

#include <llvm/Support/Base64.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::detail::device_link {

image make_image(llvm::Module& module, image_kind kind, target& instructions) {
  handle_messages(module.getContext());
  keep_entries(module, {kind});
  instructions.link_libraries(module);
  keep_entries(module, {kind});
  instructions.optimise(module);
  check(module, kind, instructions);

  image result;
  for (const llvm::Function& function : module) {
    if (is_kernel(function)) result.kernels.push_back(learn_facts(function));
    if (is_import(function)) result.imports.push_back(function.getName().str());
  }
  for (const llvm::GlobalVariable& variable : module.globals())
    if (variable.getName().starts_with("__falx_global_") && !variable.use_empty())
      result.variables.push_back(variable.getName().str());

  const compiler_guard guard(module, kind);
  for (llvm::Function& function : module) function.setSection("");
  instructions.emit(module, result);
  return result;
}

device_part compile(llvm::Module& module, description described, const std::string& file_id,
                    const target_options& options, const toolchain& tools, const std::string& saved_code) {
  apply_description(module, described, file_id);
  keep_entries(module, {image_kind::kernels, image_kind::exports});
  device_part part{options, std::move(described), {}, {}, {}, {}};
  for (const llvm::Function& function : module)
    if (is_entry(function, image_kind::exports)) part.exported.push_back(function.getName().str());
  if (!part.exported.empty() || llvm::any_of(module, is_import)) part.bitcode = llvm::encodeBase64(bitcode_of(module));

  const std::unique_ptr<target> instructions = make_target(options, tools);
  if (!part.exported.empty()) part.exports = make_image(*llvm::CloneModule(module), image_kind::exports, *instructions);
  if (llvm::any_of(module, is_kernel)) part.kernels = make_image(module, image_kind::kernels, *instructions);
  if (!saved_code.empty()) instructions->save(part, saved_code);
  instructions->assemble(part.kernels);
  if (std::getenv("FALX_DETAIL_REPORT") != nullptr) {
    const llvm::StringMap<std::string> resources = instructions->resources(part.kernels);
    for (const frontend::kernel_description& kernel : part.described.kernels)
      for (const auto& [ending, which] : {std::pair("", ""),
                                          {"_fitted", ", fitted,"},
                                          {"_fitted_merged", ", merged,"},
                                          {"_fitted_roomy", ", roomy,"}})
        if (const auto found = resources.find(kernel.symbol + ending); found != resources.end())
          llvm::errs() << (kernel.position.empty() ? "falx++" : kernel.position) << ": remark: kernel '" << kernel.title
                       << "'" << which << ' ' << found->second << '\n';
  }
  return part;
}

} // namespace falx::detail::device_link
