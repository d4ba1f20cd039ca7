// The entry point of a kernel:
//
//     kernel(object, local memory, its size, table of device_globals, width and height of a work-group)
//
// The local memory holds the kernel's own variables, and then the accessors.
#include "compiler/link/spirv/stages.hpp"

#include <falx/core/config.hpp>

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

namespace falx::detail::device_link::spirv {
namespace {

enum parameter : unsigned { object, local_memory, local_bytes, variable_table, group_width, group_height };

constexpr unsigned work_group_scope = 2;
constexpr unsigned all_memory = 0x308;
constexpr llvm::Align word = llvm::Align::Constant<8>();
constexpr llvm::Align local_alignment = llvm::Align::Constant<128>();

void refuse_calls(llvm::Function& kernel) {
  for (const llvm::CallBase* call : all_in<llvm::CallBase>(kernel)) {
    if (call->isInlineAsm()) {
      if (call->getType()->isVoidTy() && llvm::cast<llvm::InlineAsm>(call->getCalledOperand())->getAsmString().empty())
        continue;
      refuse("it has inline assembly. Keep that under #ifndef __SPIRV__");
    }
    const llvm::Function* callee = call->getCalledFunction();
    if (callee == nullptr) refuse("it calls through a pointer, which OpenCL forbids. Call the function by its name");
    const std::string name = llvm::demangle(callee->getName());
    if (is_import(*callee)) refuse("it calls '" + name + "' of another file. " + unlinked_remedy);
    if (!callee->isDeclaration()) refuse("'" + name + "' is recursive, which OpenCL forbids. Write it as a loop");
  }
}

/// The object becomes whole words, which is all the alignment that a driver is sure to give it.
llvm::Function& change_parameters(llvm::Function& old) {
  llvm::IRBuilder<> builder(old.getContext());
  llvm::Argument& given = *old.getArg(0);
  const std::uint64_t bytes = given.getPassPointeeByValueCopySize(old.getDataLayout());
  llvm::Type* words =
      llvm::StructType::create({llvm::ArrayType::get(builder.getInt64Ty(), llvm::divideCeil(bytes, 8))});
  llvm::Function& made = *llvm::Function::Create(
      llvm::FunctionType::get(builder.getVoidTy(),
                              {given.getType(), builder.getPtrTy(local_memory_space), builder.getInt32Ty(),
                               builder.getPtrTy(global_memory_space), builder.getInt32Ty(), builder.getInt32Ty()},
                              false),
      llvm::GlobalValue::ExternalLinkage, "falx_kernel", old.getParent());
  made.setCallingConv(llvm::CallingConv::SPIR_KERNEL);
  made.setConvergent();
  made.addParamAttr(object, llvm::Attribute::getWithByValType(old.getContext(), words));
  made.addParamAttr(object, llvm::Attribute::getWithAlignment(old.getContext(), word));
  made.addParamAttr(local_memory, llvm::Attribute::getWithAlignment(old.getContext(), local_alignment));
  made.splice(made.begin(), &old);

  llvm::Value* place = made.getArg(object);
  if (const llvm::Align wanted = given.getParamAlign().valueOrOne(); wanted > word) {
    builder.SetInsertPointPastAllocas(&made);
    llvm::AllocaInst* copy = builder.CreateAlloca(words);
    copy->setAlignment(wanted);
    builder.CreateMemCpy(copy, wanted, place, word, bytes);
    place = copy;
  }
  given.replaceAllUsesWith(place);
  old.eraseFromParent();
  return made;
}

/// Private variables go on the stack. So do the pointer that stands for a device_global, and a constant that holds
/// addresses, which the back end cannot write.
void localise_variables(llvm::Function& kernel, llvm::ArrayRef<std::string> variables) {
  llvm::IRBuilder<> builder(kernel.getContext());
  llvm::Type* generic = builder.getPtrTy(generic_space);
  for (llvm::GlobalVariable& variable : kernel.getParent()->globals()) {
    const auto* listed = llvm::find(variables, variable.getName());
    const bool is_listed = listed != variables.end();
    if (variable.isDeclaration() ||
        !(is_listed || is_private(variable) || variable.getInitializer()->needsRelocation()))
      continue;
    builder.SetInsertPointPastAllocas(&kernel);
    llvm::Value* first = variable.getInitializer();
    llvm::AllocaInst* slot = builder.CreateAlloca(is_listed ? generic : first->getType());
    slot->setAlignment(std::max(slot->getAlign(), variable.getAlign().valueOrOne()));
    if (is_listed) {
      llvm::Value* cell = builder.CreateConstGEP1_64(builder.getInt64Ty(), kernel.getArg(variable_table),
                                                     static_cast<std::uint64_t>(listed - variables.begin()));
      first = builder.CreateAddrSpaceCast(builder.CreateLoad(builder.getPtrTy(global_memory_space), cell), generic);
    }
    builder.CreateStore(first, slot);
    llvm::Value* address = builder.CreateAddrSpaceCast(slot, variable.getType());
    llvm::convertUsersOfConstantsToInstructions({&variable});
    variable.replaceUsesWithIf(address, [](llvm::Use& use) { return llvm::isa<llvm::Instruction>(use.getUser()); });
  }
}

/// Intel's driver for CPUs loses writes to a declared local variable, if a pointer into it lives across a barrier and
/// the work-group is no multiple of its vectors. So they all move to the parameter. Returns the bytes that they take.
std::uint64_t move_local_variables(llvm::Function& kernel) {
  llvm::IRBuilder<> builder(kernel.getContext());
  const llvm::DataLayout& layout = kernel.getDataLayout();
  llvm::Value* start = kernel.getArg(local_memory);
  std::uint64_t end = 0;
  for (llvm::GlobalVariable& variable : llvm::make_early_inc_range(kernel.getParent()->globals())) {
    if (variable.getAddressSpace() != local_memory_space) continue;
    llvm::convertUsersOfConstantsToInstructions({&variable});
    builder.SetInsertPointPastAllocas(&kernel);
    const llvm::Align wanted = layout.getPreferredAlign(&variable);
    end = llvm::alignTo(end, std::min(wanted, local_alignment));
    llvm::Value* address = builder.CreateInBoundsPtrAdd(start, builder.getInt64(end));
    if (wanted > local_alignment) {
      llvm::Value* lacking = builder.CreateNeg(builder.CreatePtrToInt(address, builder.getInt64Ty()));
      address = builder.CreateInBoundsPtrAdd(address, builder.CreateAnd(lacking, wanted.value() - 1));
      end += wanted.value() - local_alignment.value();
    }
    end += layout.getTypeAllocSize(variable.getValueType());
    variable.removeDeadConstantUsers();
    variable.replaceAllUsesWith(address);
    variable.eraseFromParent();
  }
  return llvm::alignTo(end, local_alignment);
}

bool uses_lanes(llvm::Function& kernel) {
  return llvm::any_of(all_in<llvm::CallInst>(kernel), [](const llvm::CallInst* call) {
    const llvm::StringRef name = call->getCalledOperand()->getName();
    if (!name.contains("__spirv_ControlBarrier"))
      return name.contains("__spirv_GroupNonUniform") || name == "__falx_order_lanes";
    const auto* scope = llvm::dyn_cast<llvm::ConstantInt>(call->getArgOperand(0));
    return scope == nullptr || !scope->equalsInt(work_group_scope);
  });
}

void resolve_markers(llvm::Function& kernel, kernel_facts& facts) {
  const auto resolve = [&](const char* name, llvm::Value* value) {
    for (llvm::CallInst* call : calls_of(name, kernel)) replace(*call, value);
  };
  resolve("__falx_launch_bounds", nullptr);
  resolve("__falx_allow_versions", nullptr);
  llvm::IRBuilder<> top(&*kernel.front().getFirstNonPHIOrDbgOrAlloca());
  resolve("__falx_local_memory_start",
          top.CreateInBoundsPtrAdd(kernel.getArg(local_memory), top.getInt64(facts.fixed_local_bytes)));
  resolve("__falx_group_width", kernel.getArg(group_width));
  resolve("__falx_group_height", kernel.getArg(group_height));
  resolve("__falx_has_flat_groups", llvm::ConstantInt::getBool(kernel.getContext(), facts.has_flat_groups));
  facts.can_fail = !calls_of("__falx_can_fail", kernel).empty();
  resolve("__falx_can_fail", nullptr);
  resolve("__falx_may_fail", llvm::ConstantInt::getBool(kernel.getContext(), facts.can_fail));
  for (llvm::CallInst* call : calls_of("__falx_order_lanes", kernel)) {
    llvm::IRBuilder<> builder(call);
    replace(*call, call_builtin(builder, "MemoryBarrier", call->getType(),
                                {builder.getInt32(work_group_scope), builder.getInt32(all_memory)}));
  }
  for (llvm::CallInst* call : calls_of("__falx_needs_aspect", kernel)) {
    facts.aspects |= std::uint64_t{1} << llvm::cast<llvm::ConstantInt>(call->getArgOperand(0))->getZExtValue();
    call->eraseFromParent();
  }
  for (llvm::CallInst* call : calls_of("__falx_exit", kernel)) {
    llvm::BasicBlock* block = call->getParent();
    llvm::changeToUnreachable(call);
    llvm::ReplaceInstWithInst(block->getTerminator(), llvm::ReturnInst::Create(kernel.getContext()));
  }
}

/// Whether `address` is within one of `objects`, each a start and a size.
llvm::Value* lies_within(llvm::IRBuilderBase& builder, llvm::Value* address,
                         llvm::ArrayRef<std::pair<llvm::Value*, llvm::Value*>> objects) {
  const auto number = [&](llvm::Value* pointer) {
    return builder.CreatePtrToInt(builder.CreateAddrSpaceCast(pointer, address->getType()), builder.getInt64Ty());
  };
  llvm::Value* found = builder.getFalse();
  for (const auto& [start, bytes] : objects)
    found = builder.CreateOr(found, builder.CreateICmpULT(builder.CreateSub(number(address), number(start)), bytes));
  return found;
}

} // namespace

void resolve_space_queries(llvm::Function& kernel) {
  llvm::IRBuilder<> builder(&*kernel.front().getFirstNonPHIOrDbgOrAlloca());
  const llvm::DataLayout& layout = kernel.getDataLayout();
  const llvm::SmallVector<std::pair<llvm::Value*, llvm::Value*>> local{
      {kernel.getArg(local_memory), builder.CreateZExt(kernel.getArg(local_bytes), builder.getInt64Ty())}};
  llvm::SmallVector<std::pair<llvm::Value*, llvm::Value*>> own{
      {kernel.getArg(object), builder.getInt64(kernel.getArg(object)->getPassPointeeByValueCopySize(layout))}};
  for (llvm::AllocaInst* slot : all_in<llvm::AllocaInst>(kernel))
    if (slot->isStaticAlloca()) own.emplace_back(slot, builder.getInt64(*slot->getAllocationSize(layout)));

  for (const auto& [name, space, objects] :
       {std::tuple("__falx_is_local", local_memory_space, local), std::tuple("__falx_is_private", 0U, own)}) {
    for (llvm::CallInst* call : calls_of(name, kernel)) {
      builder.SetInsertPoint(call);
      const unsigned known = llvm::getUnderlyingObject(call->getArgOperand(0))->getType()->getPointerAddressSpace();
      replace(*call, known != generic_space ? builder.getInt1(known == space)
                                            : lies_within(builder, call->getArgOperand(0), objects));
    }
  }
}

llvm::Function& make_entry(llvm::Function& kernel, llvm::ArrayRef<std::string> variables, kernel_facts& facts) {
  refuse_calls(kernel);
  llvm::Function& entry = change_parameters(kernel);
  localise_variables(entry, variables);
  facts.fixed_local_bytes = move_local_variables(entry);
  facts.has_flat_groups = uses_lanes(entry);
  if (facts.has_flat_groups) {
    llvm::Constant* size = llvm::ConstantInt::get(llvm::Type::getInt32Ty(entry.getContext()), sub_group_size);
    entry.setMetadata("intel_reqd_sub_group_size",
                      llvm::MDNode::get(entry.getContext(), llvm::ConstantAsMetadata::get(size)));
  }
  resolve_markers(entry, facts);
  return entry;
}

} // namespace falx::detail::device_link::spirv
