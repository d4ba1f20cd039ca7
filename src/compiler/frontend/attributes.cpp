// SYCL puts attributes after the parameter list, where they belong to the function's type. Clang lets no plugin handle
// an attribute there, but keeps the arguments of annotate_type. So each kernel attribute poses as that one, and the
// text that annotate_type wants as its first argument is slipped into the token stream:
//
//     [[sycl::reqd_work_group_size(8, N)]]
//     [[sycl::reqd_work_group_size("falx.required_size", __falx_arguments(8, N))]]
//
// In a call the arguments may be none or a pack, and a lambda need not capture a constant that they name.
#include "compiler/frontend/attributes.hpp"

#include "compiler/frontend/substitution.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/TypeLoc.h>
#include <clang/Sema/ParsedAttr.h>
#include <llvm/Support/StringSaver.h>

namespace falx::detail::frontend {
namespace {

constexpr llvm::StringLiteral annotation_prefix = "falx.";

constexpr const char* predefined = R"(# 1 "<built-in>" 3
struct __falx_arguments {
  template <class... _Ts> constexpr __falx_arguments(_Ts... __all)
      : __count(sizeof...(_Ts)),
        __values{(__is_unsigned(_Ts) && (long long)__all < 0 ? (long long)(~0ULL >> 1) : (long long)__all)...} {}
  unsigned __count;
  long long __values[64];
};
)";

struct attribute_form {
  llvm::StringLiteral name;
  llvm::StringLiteral field;
  unsigned most_arguments;
};

constexpr attribute_form forms[] = {{"reqd_work_group_size", "required_size", 3},
                                    {"work_group_size_hint", "size_hint", 3},
                                    {"max_work_group_size", "max_size", 3},
                                    {"reqd_sub_group_size", "sub_group_size", 1},
                                    {"intel_reqd_sub_group_size", "sub_group_size", 1},
                                    {"min_work_groups_per_cu", "min_groups_per_unit", 1},
                                    {"device_has", "aspects", 64}};

/// Hints for other devices, which change no result.
constexpr const char* hints[] = {
    "sycl::vec_type_hint",         "intel::kernel_args_restrict",   "intel::device_indirectly_callable",
    "intel::named_sub_group_size", "intel::max_work_groups_per_mp", "intel::num_simd_work_items",
    "intel::max_global_work_dim",  "intel::no_global_work_offset",  "intel::ivdep"};

class kernel_attribute_info : public clang::ParsedAttrInfo {
public:
  kernel_attribute_info() : ParsedAttrInfo(clang::ParsedAttr::AT_AnnotateType) {
    HasCustomParsing = 1;
    // The parser reads the arguments only of a name that is known without its scope, too.
    for (const char* scope : {"", "sycl::", "intel::", "cl::"})
      for (const attribute_form& form : forms)
        m_spellings.push_back({clang::ParsedAttr::AS_CXX11, m_names.save(scope + form.name).data()});
    m_spellings.push_back({clang::ParsedAttr::AS_GNU, "reqd_sub_group_size"});
    Spellings = m_spellings;
  }

  /// Before a function's name, an attribute belongs to the declaration.
  AttrHandling handleDeclAttribute(clang::Sema& sema, clang::Decl* declaration,
                                   const clang::ParsedAttr& parsed) const override {
    clang::Attr* annotation = sema.CreateAnnotationAttr(parsed);
    if (annotation == nullptr) return AttributeNotApplied;
    declaration->addAttr(annotation);
    return AttributeApplied;
  }

private:
  llvm::BumpPtrAllocator m_memory;
  llvm::StringSaver m_names{m_memory};
  std::vector<Spelling> m_spellings;
};

class hint_info : public clang::ParsedAttrInfo {
public:
  hint_info() : ParsedAttrInfo(clang::ParsedAttr::IgnoredAttribute) {
    for (const char* name : hints) m_spellings.push_back({clang::ParsedAttr::AS_CXX11, name});
    Spellings = m_spellings;
  }

private:
  std::vector<Spelling> m_spellings;
};

/// SYCL_EXTERNAL. With GNU's syntax it may stand anywhere in a declaration.
class external_info : public clang::ParsedAttrInfo {
public:
  external_info() {
    static constexpr Spelling spelling[] = {{clang::ParsedAttr::AS_GNU, "falx_external"}};
    Spellings = spelling;
  }

  AttrHandling handleDeclAttribute(clang::Sema& sema, clang::Decl* declaration,
                                   const clang::ParsedAttr& parsed) const override {
    auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
    if (function == nullptr || function->isInAnonymousNamespace() ||
        (function->getStorageClass() == clang::SC_Static && !function->isCXXClassMember()))
      return AttributeApplied; // there is nothing to export
    function->addAttr(clang::SYCLExternalAttr::CreateImplicit(sema.Context, parsed.getRange()));
    // The section is how the device link recognises these functions, declared or defined.
    function->addAttr(clang::SectionAttr::Create(sema.Context, "falx_external", parsed.getRange()));
    return AttributeApplied;
  }
};

const clang::ParsedAttrInfoRegistry::Add<kernel_attribute_info> kernel_attributes("falx-kernel", "");
const clang::ParsedAttrInfoRegistry::Add<hint_info> ignored_attributes("falx-hints", "");
const clang::ParsedAttrInfoRegistry::Add<external_info> external_attribute("falx-external", "");

/// Sees each token once, after macro expansion.
class token_watcher {
public:
  explicit token_watcher(clang::Preprocessor& preprocessor) : m_preprocessor(&preprocessor) {}

  void operator()(const clang::Token& token) {
    using namespace clang::tok;
    const TokenKind before = std::exchange(m_previous, token.getKind());
    if (m_list == list::none) {
      if (token.is(l_square) && before == l_square) m_list = list::standard, m_depth = 0;
      if (token.is(kw___attribute)) m_list = list::gnu, m_depth = -2;
      return;
    }
    const attribute_form* form = std::exchange(m_form, nullptr);
    if (token.is(identifier) && m_depth == 0) m_form = form_of(token);
    if (token.is(l_paren) && form != nullptr) insert_text(*form, token.getLocation());
    if (token.is(l_paren)) ++m_depth;
    if (token.is(r_paren) && --m_depth == 1 && std::exchange(m_is_in_call, false))
      insert(make(r_paren, token.getLocation()));
    if (m_list == list::gnu ? m_depth == -2 : m_depth == 0 && token.is(r_square)) m_list = list::none;
  }

private:
  enum class list { none, standard, gnu };

  const attribute_form* form_of(const clang::Token& token) const {
    // Clang keeps this spelling for OpenCL's kernels.
    if (m_list == list::gnu && token.getIdentifierInfo()->isStr("intel_reqd_sub_group_size"))
      const_cast<clang::Token&>(token).setIdentifierInfo(m_preprocessor->getIdentifierInfo("reqd_sub_group_size"));
    const llvm::StringRef name = token.getIdentifierInfo()->getName();
    if (m_list == list::gnu && name != "reqd_sub_group_size") return nullptr;
    const auto* found = llvm::find_if(forms, [&](const attribute_form& form) { return form.name == name; });
    return found != std::end(forms) ? found : nullptr;
  }

  void insert_text(const attribute_form& form, clang::SourceLocation where) {
    using namespace clang::tok;
    clang::Token tokens[] = {make(string_literal, where), make(comma, where), make(identifier, where),
                             make(l_paren, where)};
    m_preprocessor->CreateString(("\"" + annotation_prefix + form.field + "\"").str(), tokens[0], where, where);
    tokens[2].setIdentifierInfo(m_preprocessor->getIdentifierInfo("__falx_arguments"));
    m_is_in_call = true; // the user's parenthesis closes the call, and one more follows it
    insert(tokens);
  }

  static clang::Token make(clang::tok::TokenKind kind, clang::SourceLocation where) {
    clang::Token token;
    token.startToken();
    token.setKind(kind);
    token.setLocation(where);
    return token;
  }

  void insert(llvm::ArrayRef<clang::Token> tokens) const {
    auto copy = std::make_unique<clang::Token[]>(tokens.size());
    llvm::copy(tokens, copy.get());
    m_preprocessor->EnterTokenStream(std::move(copy), static_cast<unsigned>(tokens.size()), true, false);
  }

  clang::Preprocessor* m_preprocessor;
  clang::tok::TokenKind m_previous = clang::tok::unknown;
  list m_list = list::none;
  int m_depth = 0; ///< of parentheses, from those of the list
  const attribute_form* m_form = nullptr;
  bool m_is_in_call = false;
};

/// Calls `visit(annotation, field)` for each kernel attribute of `function`.
void for_each_annotation(clang::FunctionDecl& function, auto visit) {
  const auto offer = [&](const auto& annotation) {
    if (llvm::StringRef field = annotation.getAnnotation(); field.consume_front(annotation_prefix))
      visit(annotation, field);
  };
  for (const auto* annotation : function.getMostRecentDecl()->specific_attrs<clang::AnnotateAttr>()) offer(*annotation);

  clang::FunctionDecl* pattern = function.getTemplateInstantiationPattern();
  for (const clang::FunctionDecl* declaration : (pattern != nullptr ? *pattern : function).redecls()) {
    if (declaration->getTypeSourceInfo() == nullptr) continue;
    for (clang::TypeLoc type = declaration->getTypeSourceInfo()->getTypeLoc();
         type && !type.getAs<clang::FunctionTypeLoc>(); type = type.getNextTypeLoc())
      if (auto attributed = type.getAs<clang::AttributedTypeLoc>())
        if (const auto* annotation = attributed.getAttrAs<clang::AnnotateTypeAttr>()) offer(*annotation);
  }
}

/// A value of __falx_arguments.
std::optional<clang::APValue> arguments_of(clang::Sema& sema, clang::FunctionDecl& function, const auto& annotation) {
  return annotation.args_size() == 1 ? evaluate_in(sema, function, **annotation.args_begin()) : std::nullopt;
}

template <class Annotation>
void read_annotation(clang::Sema& sema, clang::FunctionDecl& function, const Annotation& annotation,
                     llvm::StringRef field, std::vector<kernel_attribute>& found) {
  const attribute_form& form = *llvm::find_if(forms, [&](const attribute_form& each) { return each.field == field; });
  const bool is_set = field == "aspects";
  kernel_attribute attribute{form.field, {}};
  const std::optional<clang::APValue> arguments = arguments_of(sema, function, annotation);
  const std::uint64_t count = arguments ? arguments->getStructField(0).getInt().getZExtValue() : 0;
  bool valid = arguments && count <= form.most_arguments && (is_set || count > 0);
  for (unsigned i = 0; valid && i < count; ++i) {
    const llvm::APSInt& value = arguments->getStructField(1).getArrayInitializedElt(i).getInt();
    valid = is_set ? value >= 0 && value < 64 : value > 0;
    attribute.values.push_back(value.getZExtValue());
  }
  if (valid) return found.push_back(std::move(attribute));
  clang::DiagnosticsEngine& messages = sema.getDiagnostics();
  messages.Report(annotation.getLocation(),
                  messages.getCustomDiagID(clang::DiagnosticsEngine::Error,
                                           "%0 takes %select{one positive integer constant|one to three positive "
                                           "integer constants|constants of sycl::aspect}1"))
      << form.name
      << (is_set                     ? 2
          : form.most_arguments == 3 ? 1
                                     : 0);
}

} // namespace

void watch_for_attributes(clang::Preprocessor& preprocessor) {
  preprocessor.setPredefines(predefined + preprocessor.getPredefines());
  preprocessor.setTokenWatcher(token_watcher(preprocessor));
}

std::vector<kernel_attribute> read_attributes(clang::Sema& sema, clang::FunctionDecl& function) {
  std::vector<kernel_attribute> found;
  for_each_annotation(function, [&](const auto& annotation, llvm::StringRef field) {
    read_annotation(sema, function, annotation, field, found);
  });
  return found;
}

std::uint64_t read_sub_group_size(clang::Sema& sema, clang::FunctionDecl& function) {
  std::uint64_t size = 0;
  for_each_annotation(function, [&](const auto& annotation, llvm::StringRef field) {
    if (field != "sub_group_size") return;
    const std::optional<clang::APValue> arguments = arguments_of(sema, function, annotation);
    if (arguments && arguments->getStructField(0).getInt() == 1)
      size = arguments->getStructField(1).getArrayInitializedElt(0).getInt().getZExtValue();
  });
  return size;
}

} // namespace falx::detail::frontend
