#include "compiler/cpu/items/private_arrays.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace falx::cpu_passes {
namespace {

constexpr StringLiteral element_mark = "falx.element";

struct variable_uses {
  SetVector<Instruction*> pointers; ///< the variable, and all that point into it; an offset comes after its base
  SetVector<Instruction*> accesses;
  SetVector<ICmpInst*> comparisons;
  SetVector<MemIntrinsic*> blocks; ///< memset and memcpy

  bool has(Value* value) const { return pointers.contains(dyn_cast<Instruction>(value)); }
};

/// Nothing if the address escapes, or is mixed with others.
std::optional<variable_uses> find_uses(AllocaInst& variable) {
  variable_uses found;
  found.pointers.insert(&variable);
  for (std::size_t next = 0; next < found.pointers.size(); ++next)
    for (const Use& use : found.pointers[next]->uses()) {
      auto* user = cast<Instruction>(use.getUser());
      if (user->isAtomic() || user->isVolatile()) return std::nullopt;
      if (isa<GetElementPtrInst, PHINode, SelectInst>(user) && user->getType()->isPointerTy())
        found.pointers.insert(user);
      else if (isa<LoadInst>(user) || (isa<StoreInst>(user) && use.getOperandNo() == 1))
        found.accesses.insert(user);
      else if (isa<ICmpInst>(user))
        found.comparisons.insert(cast<ICmpInst>(user));
      else if (isa<MemSetInst, MemCpyInst>(user))
        found.blocks.insert(cast<MemIntrinsic>(user));
      else
        return std::nullopt;
    }
  const auto is_pure = [&](const Instruction* user) {
    return all_of(user->operands(), [&](Value* each) { return !each->getType()->isPointerTy() || found.has(each); });
  };
  if (!all_of(found.pointers, is_pure) || !all_of(found.comparisons, is_pure)) return std::nullopt;
  return found;
}

/// An access must be aligned to the elements, and take one, a vector of them, or several as one integer.
bool takes_whole_elements(const Instruction& access, std::uint64_t size) {
  Type* type = getLoadStoreType(&access);
  const std::uint64_t bits = access.getDataLayout().getTypeSizeInBits(type->getScalarType());
  const bool is_number = type->isIntOrIntVectorTy() || type->isPtrOrPtrVectorTy() || type->isFPOrFPVectorTy();
  return is_number && getLoadStoreAlignment(&access) >= size &&
         (bits == 8 * size || (type->isIntegerTy() && bits % (8 * size) == 0 && bits <= 64));
}

bool takes_whole_elements(const MemIntrinsic& block, const variable_uses& uses, std::uint64_t size) {
  const auto* copy = dyn_cast<MemCpyInst>(&block);
  return computeKnownBits(block.getLength(), block.getDataLayout()).countMinTrailingZeros() >= Log2_64(size) &&
         (!uses.has(block.getRawDest()) || block.getDestAlign().valueOrOne() >= size) &&
         (copy == nullptr || !uses.has(copy->getRawSource()) || copy->getSourceAlign().valueOrOne() >= size);
}

/// 0 if there is none that suits all accesses.
std::uint64_t common_size(const AllocaInst& variable, const variable_uses& uses) {
  if (uses.accesses.empty()) return 0;
  std::uint64_t size = 8;
  for (const Instruction* access : uses.accesses)
    size = std::min<std::uint64_t>(
        size, variable.getDataLayout().getTypeStoreSize(getLoadStoreType(access)->getScalarType()));
  const bool suits = isPowerOf2_64(size) && variable.getAlign() >= size &&
                     all_of(uses.accesses, [&](Instruction* each) { return takes_whole_elements(*each, size); }) &&
                     all_of(uses.blocks, [&](MemIntrinsic* each) { return takes_whole_elements(*each, uses, size); });
  return suits ? size : 0;
}

void expand_block(MemIntrinsic& block, std::uint64_t size) {
  constexpr std::uint64_t most_unrolled = 16;
  IRBuilder<> builder(&block);
  Type* element = builder.getIntNTy(8 * size);
  const auto move_element = [&](Value* index) {
    Value* value = nullptr;
    if (const auto* copy = dyn_cast<MemCpyInst>(&block))
      value = builder.CreateAlignedLoad(element, builder.CreateGEP(element, copy->getRawSource(), index),
                                        commonAlignment(copy->getSourceAlign().valueOrOne(), size));
    else
      value = builder.CreateMul(builder.CreateZExt(cast<MemSetInst>(block).getValue(), element),
                                builder.getInt(APInt::getSplat(8 * size, APInt(8, 1))));
    builder.CreateAlignedStore(value, builder.CreateGEP(element, block.getRawDest(), index),
                               commonAlignment(block.getDestAlign().valueOrOne(), size));
  };
  Value* count = builder.CreateLShr(builder.CreateZExt(block.getLength(), builder.getInt64Ty()), Log2_64(size));
  if (const auto* known = dyn_cast<ConstantInt>(count); known != nullptr && known->getZExtValue() <= most_unrolled) {
    for (std::uint64_t index = 0; index < known->getZExtValue(); ++index) move_element(builder.getInt64(index));
  } else {
    Instruction* place =
        known != nullptr ? &block : SplitBlockAndInsertIfThen(builder.CreateIsNotNull(count), &block, false);
    const auto [body, index] = SplitBlockAndInsertSimpleForLoop(count, place->getIterator());
    builder.SetInsertPoint(body);
    move_element(index);
  }
  block.eraseFromParent();
}

/// For each pointer, its distance from the variable.
value_map emit_offsets(const variable_uses& uses) {
  Type* type = Type::getInt64Ty(uses.pointers[0]->getContext());
  value_map offsets;
  // Phis and selects are filled in last, since their operands may come later.
  for (Instruction* pointer : uses.pointers) {
    IRBuilder<> builder(pointer);
    Value* offset = ConstantInt::get(type, 0);
    if (auto* address = dyn_cast<GetElementPtrInst>(pointer)) {
      offset = emitGEPOffset(&builder, pointer->getDataLayout(), address, true);
      if (!isa<AllocaInst>(address->getPointerOperand()))
        offset = builder.CreateAdd(offsets[address->getPointerOperand()], offset);
    } else if (isa<PHINode>(pointer)) {
      offset = builder.CreatePHI(type, 2);
    } else if (isa<SelectInst>(pointer)) {
      offset = builder.Insert(SelectInst::Create(pointer->getOperand(0), offset, offset));
    }
    offsets[pointer] = offset;
  }
  for (Instruction* pointer : uses.pointers) {
    if (auto* phi = dyn_cast<PHINode>(pointer))
      for (const auto [incoming, from] : zip(phi->incoming_values(), phi->blocks()))
        cast<PHINode>(offsets[phi])->addIncoming(offsets[incoming], from);
    if (isa<SelectInst>(pointer))
      for (const unsigned side : {1, 2})
        cast<SelectInst>(offsets[pointer])->setOperand(side, offsets[pointer->getOperand(side)]);
  }
  return offsets;
}

void split_access(Instruction& access, AllocaInst& variable, Value* offset, std::uint64_t size) {
  IRBuilder<> builder(&access);
  Type* type = getLoadStoreType(&access);
  const std::uint64_t count = access.getDataLayout().getTypeStoreSize(type) / size;
  const bool is_packed = count > 1 && type->isIntegerTy();
  Type* element = is_packed ? builder.getIntNTy(8 * size) : type->getScalarType();
  Value* whole = isa<StoreInst>(access) ? access.getOperand(0) : Constant::getNullValue(type);
  for (std::uint64_t index = 0; index < count; ++index) {
    Value* own = index == 0 ? offset : builder.CreateAdd(offset, builder.getInt64(index * size));
    Value* address = builder.Insert(GetElementPtrInst::Create(builder.getInt8Ty(), &variable, own));
    if (isa<StoreInst>(access)) {
      Value* part = type->isVectorTy() ? builder.CreateExtractElement(whole, index) : whole;
      if (is_packed) part = builder.CreateTrunc(builder.CreateLShr(whole, 8 * size * index), element);
      builder.CreateAlignedStore(part, address, Align(size));
      continue;
    }
    Value* part = builder.CreateAlignedLoad(element, address, Align(size));
    if (is_packed) // the other parts may be in use although this one was never written
      whole = builder.CreateOr(
          whole, builder.CreateShl(builder.CreateZExt(builder.CreateFreeze(part), type), 8 * size * index));
    else
      whole = type->isVectorTy() ? builder.CreateInsertElement(whole, part, index) : part;
  }
  if (isa<LoadInst>(access)) access.replaceAllUsesWith(whole);
  access.eraseFromParent();
}

} // namespace

bool split_into_elements(AllocaInst& variable) {
  std::optional<variable_uses> uses = find_uses(variable);
  const std::uint64_t size = uses ? common_size(variable, *uses) : 0;
  if (!uses || size == 0) return false;
  for (MemIntrinsic* block : uses->blocks) expand_block(*block, size);
  uses = find_uses(variable);
  if (!uses) llvm_unreachable("expanding lets no address escape");

  // An offset may be the very value of a load that is about to be replaced.
  DenseMap<const Value*, TrackingVH<Value>> offsets;
  for (const auto& [pointer, offset] : emit_offsets(*uses)) offsets[pointer] = offset;
  for (ICmpInst* test : uses->comparisons) {
    test->setPredicate(test->getSignedPredicate());
    test->setSameSign(false);
    for (Use& operand : test->operands()) operand.set(offsets[operand]);
  }
  for (Instruction* access : uses->accesses)
    split_access(*access, variable, offsets[getLoadStorePointerOperand(access)], size);
  for (Instruction* pointer : drop_begin(uses->pointers)) pointer->dropAllReferences();
  for (Instruction* pointer : drop_begin(uses->pointers)) pointer->eraseFromParent();
  variable.setMetadata(
      element_mark, MDNode::get(variable.getContext(), ConstantAsMetadata::get(IRBuilder<>(&variable).getInt64(size))));
  return true;
}

std::uint64_t element_size(const AllocaInst& variable) {
  const MDNode* mark = variable.getMetadata(element_mark);
  return mark != nullptr ? mdconst::extract<ConstantInt>(mark->getOperand(0))->getZExtValue() : 0;
}

void spread_elements(AllocaInst& variable, std::uint64_t factor) {
  Type* step = ArrayType::get(Type::getInt8Ty(variable.getContext()), factor);
  for (User* user : variable.users()) {
    auto* address = cast<GetElementPtrInst>(user);
    address->setSourceElementType(step);
    address->setResultElementType(step);
  }
}

} // namespace falx::cpu_passes
