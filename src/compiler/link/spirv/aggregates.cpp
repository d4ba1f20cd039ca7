// The back end loses the operands of a choice between structures, such as the results of two compare-and-swaps. Here
// each choice, load and store becomes one for each member, after which no structure is needed as a value.
#include "compiler/link/spirv/stages.hpp"

namespace falx::detail::device_link::spirv {
namespace {

class aggregate_splitter {
public:
  aggregate_splitter(llvm::Instruction& old, llvm::Type* type) : m_old(old), m_type(type), m_out(&old) {}

  /// Appends what it makes to `made`, since a member may have members.
  void split(llvm::SmallVectorImpl<llvm::Instruction*>& made) {
    const auto count =
        static_cast<unsigned>(m_type->isStructTy() ? m_type->getStructNumElements() : m_type->getArrayNumElements());
    llvm::SmallVector<llvm::Value*> members;
    for (unsigned index = 0; index < count; ++index)
      if (auto* part = llvm::dyn_cast<llvm::Instruction>(members.emplace_back(for_member(index)))) made.push_back(part);

    llvm::Value* whole = llvm::PoisonValue::get(m_type);
    if (!llvm::isa<llvm::StoreInst>(m_old)) {
      m_out.SetInsertPoint(*m_old.getInsertionPointAfterDef());
      for (unsigned index = 0; index < count; ++index) whole = m_out.CreateInsertValue(whole, members[index], index);
    }
    replace(m_old, whole);
  }

private:
  llvm::Value* for_member(unsigned index) {
    llvm::Type* type = llvm::ExtractValueInst::getIndexedType(m_type, index);
    const auto of_operand = [&](unsigned which) { return m_out.CreateExtractValue(m_old.getOperand(which), index); };
    if (auto* choice = llvm::dyn_cast<llvm::PHINode>(&m_old)) {
      llvm::PHINode* part = m_out.CreatePHI(type, choice->getNumIncomingValues());
      for (const auto [value, from] : llvm::zip(choice->incoming_values(), choice->blocks())) {
        const bool is_repeated = llvm::is_contained(part->blocks(), from);
        part->addIncoming(is_repeated ? part->getIncomingValueForBlock(from)
                                      : llvm::IRBuilder<>(from->getTerminator()).CreateExtractValue(value, index),
                          from);
      }
      return part;
    }
    if (llvm::isa<llvm::SelectInst>(m_old)) {
      llvm::Value* if_so = of_operand(1);
      return m_out.CreateSelect(m_old.getOperand(0), if_so, of_operand(2));
    }
    if (llvm::isa<llvm::FreezeInst>(m_old)) return m_out.CreateFreeze(of_operand(0));

    const auto offset = static_cast<std::uint64_t>(
        m_old.getDataLayout().getIndexedOffsetInType(m_type, {m_out.getInt32(0), m_out.getInt32(index)}));
    llvm::Value* place = m_out.CreateInBoundsPtrAdd(llvm::getLoadStorePointerOperand(&m_old), m_out.getInt64(offset));
    const llvm::Align alignment = llvm::commonAlignment(llvm::getLoadStoreAlignment(&m_old), offset);
    if (llvm::isa<llvm::LoadInst>(m_old)) return m_out.CreateAlignedLoad(type, place, alignment, m_old.isVolatile());
    return m_out.CreateAlignedStore(of_operand(0), place, alignment, m_old.isVolatile());
  }

  llvm::Instruction& m_old;
  llvm::Type* m_type;
  llvm::IRBuilder<> m_out;
};

} // namespace

void split_aggregates(llvm::Function& kernel) {
  for (llvm::SmallVector<llvm::Instruction*> pending = all_in<llvm::Instruction>(kernel); !pending.empty();) {
    llvm::Instruction* each = pending.pop_back_val();
    if (!llvm::isa<llvm::PHINode, llvm::SelectInst, llvm::FreezeInst, llvm::LoadInst, llvm::StoreInst>(each)) continue;
    llvm::Type* type = (llvm::isa<llvm::StoreInst>(each) ? each->getOperand(0) : each)->getType();
    if (type->isAggregateType()) aggregate_splitter(*each, type).split(pending);
  }
}

} // namespace falx::detail::device_link::spirv
