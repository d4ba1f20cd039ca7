// The form in which the passes hold a kernel, or a part of one: a function that runs one work-item.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <optional>
#include <string>

namespace falx::cpu_passes {

using namespace llvm;

/// Why a kernel cannot take a faster form; empty if it can.
using refusal = std::optional<std::string>;

/// An item function returns an i1: false if it declined to run, and then it has had no effect.
enum class parameter : unsigned {
  body,          ///< the kernel object
  state,         ///< a copy of cpu::this_item
  inputs,        ///< values that are the same for the whole work-group, as earlier regions left them
  outputs,       ///< where this region leaves such values
  workspace,     ///< arrays with an element per item
  uninitialized, ///< the launch's scratch memory
  zeroed,
  x, ///< the local id in a work-group, or the id in a range
  y,
  z,
  linear, ///< the local linear id; the x of a one-dimensional work-group serves for it
  lane,   ///< used only by functions that run a whole sub-group
  active, ///< their lanes, as bits
  count
};

FunctionType* item_function_type(LLVMContext& context);

inline Argument* argument(const Function& function, parameter which) {
  return function.getArg(static_cast<unsigned>(which));
}

/// Whether `pointer` is derived from that parameter of the item function it belongs to.
bool points_into(const Value* pointer, parameter which);

/// The offset of `pointer` from that parameter, if it is a constant one.
std::optional<std::uint64_t> offset_from(const Value* pointer, parameter which);

/// A load or a call that gives the same value anywhere in an item function.
bool is_invariant_read(const Instruction& instruction);

/// Cheap integer or address arithmetic, without effects.
bool is_index_arithmetic(const Instruction& instruction);

/// Whether `instruction` does more than compute values and leave them in the outputs.
bool has_item_effect(const Instruction& instruction);

/// A call that returns, and may write memory that its arguments do not point to.
bool has_hidden_effects(const Instruction& instruction);

using value_map = DenseMap<const Value*, Value*>;

/// Inserts a copy of `instruction` with other operands, folded if they are constants.
Value* copy_with(IRBuilderBase& builder, const Instruction& instruction, ArrayRef<Value*> operands);

using copier = function_ref<Value*(IRBuilderBase&, const Instruction&, ArrayRef<Value*>)>;

/// Computes `value` again at the builder's position, from the `known` values and those that are no instructions.
Value* recompute(IRBuilderBase& builder, Value* value, value_map& known, copier copy = copy_with);

/// How a value of `type` lies in memory: an i1 takes a byte.
Type* stored_type(Type* type);

/// `base` + `offset` + `index` * `size`, in bytes.
Value* element_address(IRBuilderBase& builder, Value* base, std::uint64_t offset, Value* index = nullptr,
                       std::uint64_t size = 0);

/// Hands out the offsets of a block of memory.
class byte_layout {
public:
  std::uint64_t add(std::uint64_t size, Align alignment);
  /// Room for an element of `size` bytes for each item of the largest work-group.
  std::uint64_t add_per_item(std::uint64_t size);
  std::uint64_t size() const { return m_size; }

private:
  std::uint64_t m_size = 0;
};

/// The instructions of `function` that are a `Kind`, as a list that survives changes to the function.
template <class Kind = Instruction> SmallVector<Kind*, 16> all(Function& function) {
  SmallVector<Kind*, 16> found;
  for (BasicBlock& block : function)
    for (Instruction& instruction : block)
      if (auto* each = dyn_cast<Kind>(&instruction)) found.push_back(each);
  return found;
}

/// Whether `value` is a direct call of a function whose symbol starts with `prefix`.
bool calls(const Value* value, StringRef prefix);

/// Calls the function `name`, which is declared on first use.
CallInst* call_by_name(IRBuilderBase& builder, StringRef name, Type* result, ArrayRef<Value*> arguments);

/// Stands for a barrier that has become no code. GPU programs write memory as one type and read it as another after a
/// barrier, and alias analysis would move those accesses past each other.
void emit_compiler_barrier(IRBuilderBase& builder);

/// Keeps LLVM from spending build time and code on a loop that is as wide as it should be, or seldom runs.
void leave_loop_as_it_is(BranchInst* back_edge);

/// Gives the builder's instructions a source position in its function, if that has debug information.
void locate_in_function(IRBuilderBase& builder);

} // namespace falx::cpu_passes
