// Wraps a file's GPU code as host data.
#include "compiler/link/stages.hpp"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/IRBuilder.h>

namespace falx::detail::device_link {
namespace {

llvm::Constant* define_bytes(llvm::Module& module, llvm::StringRef bytes) {
  llvm::Constant* data = llvm::ConstantDataArray::getString(module.getContext(), bytes);
  auto* variable =
      new llvm::GlobalVariable(module, data->getType(), true, llvm::GlobalValue::PrivateLinkage, data, "falx.code");
  variable->setAlignment(llvm::Align(16));
  return variable;
}

/// The members are those of device_image in runtime/kernel.hpp.
llvm::Constant* describe(llvm::Module& module, const image& code) {
  llvm::IRBuilder<> builder(module.getContext());
  llvm::Constant* cubin =
      code.cubin.empty() ? llvm::Constant::getNullValue(builder.getPtrTy()) : define_bytes(module, code.cubin);
  return llvm::ConstantStruct::getAnon({define_bytes(module, code.ptx), cubin,
                                        builder.getInt32(code.cubin_architecture), builder.getInt8(code.exports),
                                        builder.getInt8(code.imports)});
}

} // namespace

std::string define_images(const image& kernels, const image& exports, bool as_bitcode) {
  llvm::LLVMContext context;
  llvm::Module module("images", context);
  const std::unique_ptr<llvm::TargetMachine> machine = make_host_machine();
  module.setTargetTriple(machine->getTargetTriple());
  module.setDataLayout(machine->createDataLayout());

  llvm::Constant* both[] = {describe(module, kernels), describe(module, exports)};
  auto* type = llvm::ArrayType::get(both[0]->getType(), 2);
  auto* images = new llvm::GlobalVariable(module, type, true, llvm::GlobalValue::ExternalLinkage,
                                          llvm::ConstantArray::get(type, both), "__falx_images");
  images->setVisibility(llvm::GlobalValue::HiddenVisibility);
  images->setAlignment(llvm::Align(16));
  if (!as_bitcode) return emit(module, *machine, llvm::CodeGenFileType::ObjectFile);

  std::string bitcode;
  llvm::raw_string_ostream stream(bitcode);
  llvm::WriteBitcodeToFile(module, stream);
  return bitcode;
}

} // namespace falx::detail::device_link
