#include "compiler/frontend/layout.hpp"

#include "compiler/frontend/headers.hpp"

#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/RecordLayout.h>

namespace falx::detail::frontend {
namespace {

constexpr std::uint64_t word = 8;

std::uint64_t bytes_of(clang::QualType type, const clang::ASTContext& context) {
  return type->isReferenceType() ? word : static_cast<std::uint64_t>(context.getTypeSizeInChars(type).getQuantity());
}

/// Whether the members cover all that matters of `record`, each with whole bytes of its own.
bool is_plain(const clang::CXXRecordDecl& record) {
  return !record.isUnion() && !record.isDynamicClass() &&
         llvm::none_of(record.fields(), [](const clang::FieldDecl* field) { return field->isBitField(); });
}

void find_places(const member& part, std::uint64_t start, const clang::ASTContext& context, object_places& found) {
  const auto add = [](std::u32string& list, std::uint64_t offset) {
    if (offset != 0) list += static_cast<char32_t>(offset);
  };
  if (part.element->isCharType() || part.element->isStdByteType()) { // raw storage may hold an object of any type
    const std::uint64_t first = llvm::alignTo(start, word);
    for (std::uint64_t at = first; at + word <= start + part.count; at += word) {
      add(found.pointers, at);
      if (at != first) add(found.accessors, at);
    }
    return;
  }
  const clang::CXXRecordDecl* record = part.element->getAsCXXRecordDecl();
  if (record == nullptr && !part.element->isPointerOrReferenceType()) return;
  const bool is_origin = record != nullptr && is_in_library(*record) &&
                         llvm::is_contained({"buffer_origin", "local_origin"}, record->getName());
  const std::vector<member> members = record != nullptr ? members_of(*record) : std::vector<member>();
  for (std::uint64_t i = 0; i < part.count; ++i, start += bytes_of(part.element, context)) {
    if (record == nullptr) add(found.pointers, start);
    if (is_origin) add(found.accessors, start + word);
    for (const member& each : members) find_places(each, start + each.offset, context, found);
  }
}

/// Looks for a cast to a pointer or reference that may be written through, from a part of the object itself.
class const_removal : public clang::ConstDynamicRecursiveASTVisitor {
public:
  bool VisitExplicitCastExpr(const clang::ExplicitCastExpr* cast) override {
    const clang::QualType to = cast->getTypeAsWritten();
    if (!llvm::isa<clang::CXXConstCastExpr, clang::CStyleCastExpr>(cast) || to->getPointeeType().isNull() ||
        to->getPointeeType().isConstQualified())
      return true;
    const clang::Expr* from = cast->getSubExprAsWritten();
    return !(to->isReferenceType() ? is_part(*from) : points_to_part(*from)); // false ends the search
  }

private:
  static bool points_to_part(const clang::Expr& given) {
    const clang::Expr* pointer = given.IgnoreParenImpCasts();
    if (const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(pointer))
      return unary->getOpcode() == clang::UO_AddrOf && is_part(*unary->getSubExpr());
    return llvm::isa<clang::CXXThisExpr>(pointer) || (pointer->getType()->isArrayType() && is_part(*pointer));
  }

  static bool is_part(const clang::Expr& given) {
    const clang::Expr* value = given.IgnoreParenImpCasts();
    const auto is_member_of_part = [](const auto& access) {
      return access.isImplicitAccess() ||
             (access.isArrow() ? points_to_part(*access.getBase()) : is_part(*access.getBase()));
    };
    if (const auto* access = llvm::dyn_cast<clang::MemberExpr>(value)) return is_member_of_part(*access);
    if (const auto* access = llvm::dyn_cast<clang::CXXDependentScopeMemberExpr>(value))
      return is_member_of_part(*access);
    if (const auto* element = llvm::dyn_cast<clang::ArraySubscriptExpr>(value))
      return points_to_part(*element->getBase());
    if (const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(value))
      return unary->getOpcode() == clang::UO_Deref && points_to_part(*unary->getSubExpr());
    const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(value);
    return name != nullptr && name->refersToEnclosingVariableOrCapture();
  }
};

bool casts_const_away(const clang::CXXRecordDecl& record) {
  // The functions of an instance have no bodies until they are used, so its template stands in.
  const clang::CXXRecordDecl* pattern = record.isLambda() ? nullptr : record.getTemplateInstantiationPattern();
  return llvm::any_of((pattern != nullptr ? *pattern : record).decls(), [](const clang::Decl* declaration) {
    const auto* method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(declaration->getAsFunction());
    return method != nullptr && method->isConst() && !const_removal().TraverseStmt(method->getBody());
  });
}

} // namespace

std::vector<member> members_of(const clang::CXXRecordDecl& record) {
  const clang::ASTContext& context = record.getASTContext();
  const clang::ASTRecordLayout& layout = context.getASTRecordLayout(&record);
  std::vector<member> members;
  llvm::StringMap<unsigned> uses;
  const auto add = [&](llvm::StringRef name, clang::CharUnits offset, clang::QualType type) {
    const unsigned earlier = uses[name]++; // the captures of a pack have one name
    const auto* array = context.getAsConstantArrayType(type);
    members.push_back({earlier == 0 ? name.str() : (name + "#" + llvm::Twine(earlier)).str(),
                       static_cast<std::uint64_t>(offset.getQuantity()),
                       array != nullptr ? context.getBaseElementType(type) : type,
                       array != nullptr ? context.getConstantArrayElementCount(array) : 1});
  };
  for (const clang::CXXBaseSpecifier& base : record.bases()) {
    const clang::CXXRecordDecl* type = base.getType()->getAsCXXRecordDecl();
    add(type->getName(), base.isVirtual() ? layout.getVBaseClassOffset(type) : layout.getBaseClassOffset(type),
        base.getType());
  }
  for (const clang::FieldDecl* field : record.fields()) {
    if (field->getType()->isIncompleteArrayType()) continue;
    const clang::LambdaCapture* capture = record.isLambda() ? record.getCapture(field->getFieldIndex()) : nullptr;
    add(capture == nullptr            ? field->getName()
        : capture->capturesVariable() ? capture->getCapturedVar()->getName()
                                      : "this",
        context.toCharUnitsFromBits(static_cast<std::int64_t>(layout.getFieldOffset(field->getFieldIndex()))),
        field->getType());
  }
  return members;
}

std::uint64_t type_table::index_of(clang::QualType type) {
  const clang::Type* key = type.getCanonicalType().getTypePtr();
  if (const auto known = m_indices.find(key); known != m_indices.end()) return known->second;

  type_description made{type->isFloatingType()  ? "floating"
                        : type->isIntegerType() ? "integer"
                                                : "bytes",
                        bytes_of(type, m_context),
                        {}};
  if (const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl(); record != nullptr && is_plain(*record)) {
    made.kind = record->isLambda() ? "closure" : "record";
    for (member& each : members_of(*record))
      made.members.push_back({std::move(each.name), each.offset,
                              record->isLambda() ? index_of_capture(each.element) : index_of(each.element),
                              each.count});
  }
  m_types.push_back(std::move(made));
  return m_indices[key] = m_types.size() - 1;
}

std::uint64_t type_table::index_of_capture(clang::QualType type) {
  const clang::QualType target = type.getNonReferenceType();
  if (!type->isReferenceType() || !target->isRecordType() || target->isIncompleteType()) return index_of(type);
  type_description made{"reference", word, {{"", 0, index_of(target)}}};
  m_types.push_back(std::move(made));
  return m_types.size() - 1;
}

object_places places_in(clang::QualType type, const clang::ASTContext& context) {
  object_places found;
  find_places({{}, 0, type}, 0, context, found);
  return found;
}

bool may_write_itself(clang::QualType type) {
  const clang::CXXRecordDecl* record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (record == nullptr || !record->hasDefinition()) return false;
  const auto writes = [](const auto& part) { return may_write_itself(part.getType()); };
  return record->hasMutableFields() || (!is_in_library(*record) && casts_const_away(*record)) ||
         llvm::any_of(record->bases(), writes) || llvm::any_of(llvm::make_pointee_range(record->fields()), writes);
}

} // namespace falx::detail::frontend
