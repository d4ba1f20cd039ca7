#include "compiler/frontend/attributes.hpp"
#include "compiler/frontend/describe.hpp"
#include "compiler/frontend/headers.hpp"
#include "compiler/frontend/identity.hpp"
#include "compiler/frontend/layout.hpp"
#include "compiler/frontend/local_arrays.hpp"

#include <clang/AST/ExprCXX.h>
#include <clang/AST/SYCLKernelInfo.h>

#include <map>

namespace falx::detail::frontend {
namespace {

/// What the attributes of a kernel promise of its launches. 0 promises nothing.
struct launch_bounds {
  std::uint64_t max_items = 0;
  std::uint64_t min_groups_per_unit = 0;
};

clang::QualType type_argument(clang::QualType instance, unsigned index) {
  return llvm::cast<clang::ClassTemplateSpecializationDecl>(instance->getAsCXXRecordDecl())
      ->getTemplateArgs()[index]
      .getAsType();
}

/// The overload that the member `result` of a kernel_call has chosen.
clang::FunctionDecl* function_called(clang::QualType call, clang::ASTContext& context) {
  const auto* result =
      call->getAsCXXRecordDecl()->lookup(&context.Idents.get("result")).find_first<clang::TypedefNameDecl>();
  if (result == nullptr || result->isInvalidDecl()) return nullptr; // the call has an error
  auto* expression = llvm::dyn_cast<clang::CallExpr>(
      llvm::cast<clang::DecltypeType>(result->getUnderlyingType())->getUnderlyingExpr()->IgnoreImplicit());
  return expression != nullptr ? expression->getDirectCallee() : nullptr;
}

clang::APValue& element_of(clang::APValue& array, unsigned index) {
  if (array.hasArrayFiller()) {
    clang::APValue whole(clang::APValue::UninitArray(), array.getArraySize(), array.getArraySize());
    for (unsigned i = 0; i < array.getArraySize(); ++i)
      whole.getArrayInitializedElt(i) =
          i < array.getArrayInitializedElts() ? array.getArrayInitializedElt(i) : array.getArrayFiller();
    array = std::move(whole);
  }
  return array.getArrayInitializedElt(index);
}

void store(clang::APValue& field, const kernel_attribute& attribute) {
  if (field.isArray()) {
    for (unsigned i = 0; i < field.getArraySize(); ++i)
      set_integer(element_of(field, i), i < attribute.values.size() ? attribute.values[i] : 0);
  } else if (attribute.field == "aspects") {
    for (const std::uint64_t aspect : attribute.values) field.getInt().setBit(static_cast<unsigned>(aspect));
  } else {
    set_integer(field, attribute.values.front());
  }
}

launch_bounds bounds_of(clang::APValue& attributes, clang::QualType type) {
  const auto number = [&](const char* name) { return field_of(attributes, type, name).getInt().getZExtValue(); };
  launch_bounds bounds{number("max_items"), number("min_groups_per_unit")};
  for (const char* name : {"required_size", "max_size"}) {
    const auto size = [&](unsigned i) {
      return element_of(field_of(attributes, type, name), i).getInt().getZExtValue();
    };
    const std::uint64_t items = llvm::SaturatingMultiply(
        llvm::SaturatingMultiply(size(0), std::max<std::uint64_t>(size(1), 1)), std::max<std::uint64_t>(size(2), 1));
    if (items != 0 && (bounds.max_items == 0 || items < bounds.max_items)) bounds.max_items = items;
  }
  return bounds;
}

/// By the identity of the kernel's name. A function object that is launched in several ways gets the weakest bounds.
std::map<std::string, launch_bounds> complete_attributes(clang::Sema& sema) {
  std::map<std::string, launch_bounds> all;
  std::vector<clang::FunctionDecl*> annotated;
  for (clang::VarTemplateSpecializationDecl* variable : instances_of(sema.Context, "attributes_of")) {
    const clang::QualType call = variable->getTemplateArgs()[0].getAsType();
    clang::APValue value = *variable->evaluateValue();
    if (clang::FunctionDecl* function = function_called(call, sema.Context)) {
      const std::vector<kernel_attribute> attributes = read_attributes(sema, *function);
      for (const kernel_attribute& each : attributes) store(field_of(value, variable->getType(), each.field), each);
      if (!attributes.empty()) replace_value(*variable, value), annotated.push_back(function);
    }
    const launch_bounds own = bounds_of(value, variable->getType());
    launch_bounds& shared = all.try_emplace(identity_of(type_argument(call, 0), sema.Context), own).first->second;
    shared.max_items = own.max_items == 0 || shared.max_items == 0 ? 0 : std::max(own.max_items, shared.max_items);
    shared.min_groups_per_unit = std::min(own.min_groups_per_unit, shared.min_groups_per_unit);
  }
  // An annotation would keep a copy of the function in the program, after all its calls are inlined.
  for (clang::FunctionDecl* function : annotated)
    for (clang::FunctionDecl* declaration : function->redecls()) declaration->dropAttr<clang::AnnotateAttr>();
  return all;
}

void complete_places(clang::ASTContext& context) {
  for (clang::VarTemplateSpecializationDecl* variable : instances_of(context, "places_of")) {
    const object_places places = places_in(variable->getTemplateArgs()[0].getAsType(), context);
    clang::APValue value = *variable->evaluateValue();
    field_of(value, variable->getType(), "accessors") = make_list(context, places.accessors);
    field_of(value, variable->getType(), "pointers") = make_list(context, places.pointers);
    replace_value(*variable, value);
  }
}

} // namespace

void answer_trait(clang::Sema& sema, clang::ClassTemplateSpecializationDecl& instance) {
  const bool asks_size = instance.getName() == "stated_sub_group_size";
  if ((!asks_size && instance.getName() != "writes_itself") || !is_in_library(instance) || instance.isInvalidDecl())
    return;
  const clang::QualType subject = instance.getTemplateArgs()[0].getAsType();
  std::uint64_t answer = 0;
  if (!asks_size)
    answer = may_write_itself(subject) ? 1 : 0;
  else if (clang::FunctionDecl* function = function_called(subject, sema.Context))
    answer = read_sub_group_size(sema, *function);
  if (answer == 0) return;
  auto* value = llvm::cast<clang::EnumConstantDecl>(instance.lookup(&sema.Context.Idents.get("value")).front());
  llvm::APSInt number = value->getInitVal();
  number = answer;
  value->setInitVal(sema.Context, number);
}

void describe_kernels(clang::Sema& sema, description& file) {
  clang::ASTContext& context = sema.Context;
  std::map<std::string, launch_bounds> bounds = complete_attributes(sema);
  complete_places(context);

  // Only the host pass has it.
  auto* images = llvm::cast_or_null<clang::VarDecl>(find_declaration(context, "falx::detail::described::__falx_file"));

  type_table types(context, file.types);
  for (clang::VarTemplateSpecializationDecl* variable : instances_of(context, "kernel_of")) {
    const clang::QualType tag = variable->getTemplateArgs()[0].getAsType();
    clang::APValue value = *variable->evaluateValue();
    set_integer(field_of(value, variable->getType(), "index"), file.kernels.size());
    if (images != nullptr) field_of(value, variable->getType(), "file") = address_of(*images);
    replace_value(*variable, value);

    kernel_description& kernel = file.kernels.emplace_back(describe_name(type_argument(tag, 0), context));
    kernel.identity = identity_of(tag, context);
    if (const clang::SYCLKernelInfo* entry = context.findSYCLKernelInfo(tag)) kernel.symbol = entry->GetKernelName();
    kernel.object = types.index_of(type_argument(tag, 1));
    if (!kernel.symbol.empty()) kernel.likely_words = predict_local_arrays(type_argument(tag, 1));
    kernel.max_items = bounds[kernel.name_identity].max_items;
    kernel.min_groups_per_unit = bounds[kernel.name_identity].min_groups_per_unit;
  }
}

} // namespace falx::detail::frontend
