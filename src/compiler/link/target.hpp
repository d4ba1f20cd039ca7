// What the device link needs of an instruction set. Each has a folder, and a class derived from `target`.
#pragma once

#include "compiler/link/products.hpp"

#include <llvm/IR/Module.h>

#include <memory>

namespace falx::detail::device_link {

/// The files that the link needs, wherever it runs.
struct toolchain {
  std::string shims; ///< the folder that has each target's
  std::string libdevice;
  std::string assembler; ///< may be empty
  std::string validator; ///< spirv-val; may be empty
  std::vector<std::string> plugins;
  std::string folder; ///< for temporary files; falx++ removes it
};

class target {
public:
  virtual ~target() = default;

  /// Supplies the C library's functions. Mathematics may wait for optimise().
  virtual void link_libraries(llvm::Module& module) = 0;

  /// Optimises a module in which only the entries are visible.
  virtual void optimise(llvm::Module& module) = 0;

  /// Whether the device's driver supplies the function.
  virtual bool provides(llvm::StringRef function) const = 0;

  /// Sets `result.code` or each kernel's own, and adds what it learns to the kernels that `result` lists.
  virtual void emit(llvm::Module& module, image& result) = 0;

  /// Sets `result.machine_code` from `result.code`, where the options and the toolchain allow.
  virtual void assemble(image& result) = 0;

  /// Writes the code of `part` for the user to read.
  virtual void save(const device_part& part, const std::string& path) const = 0;

  /// By each kernel's symbol, what it uses of the device: the end of a sentence.
  virtual llvm::StringMap<std::string> resources(const image& code) = 0;
};

std::unique_ptr<target> make_nvptx_target(const target_options& options, const toolchain& tools);
std::unique_ptr<target> make_spirv_target(const toolchain& tools);

inline std::unique_ptr<target> make_target(const target_options& options, const toolchain& tools) {
  return options.format() == image_format::spirv ? make_spirv_target(tools) : make_nvptx_target(options, tools);
}

} // namespace falx::detail::device_link
