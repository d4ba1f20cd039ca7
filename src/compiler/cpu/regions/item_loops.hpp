// Builds the loops that call item functions.
#pragma once

#include "compiler/cpu/widen/versions.hpp"

namespace falx::cpu_passes {

/// The arguments for an item function; at first all null or zero.
class item_arguments {
public:
  explicit item_arguments(LLVMContext& context);

  Value*& operator[](parameter which) { return m_values[static_cast<unsigned>(which)]; }
  ArrayRef<Value*> values() const { return m_values; }

private:
  SmallVector<Value*, 16> m_values;
};

/// if (condition) body();
void emit_if(IRBuilderBase& builder, Value* condition, function_ref<void()> body);

/// do body(i) while ((i += step) < end), from i = 0.
void emit_repeat(IRBuilderBase& builder, Value* end, unsigned step, function_ref<void(Value*)> body);

/// Items with consecutive x.
struct item_row {
  Value* begin;
  Value* end;
  Value* linear_origin;                   ///< the linear id of x = 0
  Value* vector_end = end;                ///< items from here on run singly
  function_ref<Value*(Value*)> is_live{}; ///< of a linear id; if given, single items run only if it is true
};

/// Runs each item of `row` through the widest version that accepts it.
void emit_row(IRBuilderBase& builder, const row_versions& versions, item_arguments arguments, const item_row& row);

} // namespace falx::cpu_passes
