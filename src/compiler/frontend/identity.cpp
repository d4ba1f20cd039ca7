#include "compiler/frontend/identity.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

namespace falx::detail::frontend {
namespace {

clang::PresumedLoc place_of(const clang::Decl& declaration) {
  const clang::SourceManager& sources = declaration.getASTContext().getSourceManager();
  return sources.getPresumedLoc(sources.getFileLoc(declaration.getLocation()));
}

std::string text_of(llvm::StringRef file, const clang::PresumedLoc& place) {
  return (file + ":" + llvm::Twine(place.getLine()) + ":" + llvm::Twine(place.getColumn())).str();
}

/// Like position_of(), with one name for a file by whichever path it was included.
std::string real_position_of(const clang::Decl& declaration) {
  const clang::PresumedLoc place = place_of(declaration);
  if (place.isInvalid()) return {};
  clang::FileManager& files = declaration.getASTContext().getSourceManager().getFileManager();
  const clang::OptionalFileEntryRef file = files.getOptionalFileRef(place.getFilename());
  return text_of(file ? files.getCanonicalName(*file) : place.getFilename(), place);
}

/// Spells a type in full. A declaration that comes again is spelled as a number, which keeps nested types linear.
class speller {
public:
  explicit speller(const clang::ASTContext& context) : m_context(context) {}

  std::string digest() const { return llvm::utohexstr(llvm::xxh3_64bits(m_text)); }

  void add(clang::QualType sugared) {
    const clang::QualType type = sugared.getCanonicalType();
    m_out << '(' << type.getCVRQualifiers() << ' ' << type->getTypeClassName() << ' ';
    if (const clang::TagDecl* tag = type->getAsTagDecl()) {
      add(*tag);
    } else if (const auto* array = m_context.getAsConstantArrayType(type)) {
      m_out << array->getZExtSize();
      add(array->getElementType());
    } else if (const auto* function = type->getAs<clang::FunctionProtoType>()) {
      add(function->getReturnType());
      for (const clang::QualType parameter : function->param_types()) add(parameter);
    } else if (!type->getPointeeType().isNull()) {
      add(type->getPointeeType());
    } else {
      m_out << type.getAsString();
    }
    m_out << ')';
  }

  void add(const clang::NamedDecl& given) {
    const auto& declaration = *llvm::cast<clang::NamedDecl>(given.getCanonicalDecl());
    const auto [seen, is_new] = m_numbers.try_emplace(&declaration, m_numbers.size());
    m_out << '#' << seen->second;
    if (!is_new) return;

    // An OpenMP region is a scope in the host pass alone.
    const clang::DeclContext* scope = declaration.getDeclContext()->getRedeclContext();
    while (llvm::isa<clang::CapturedDecl>(scope)) scope = scope->getParent();
    if (const auto* outer = llvm::dyn_cast<clang::NamedDecl>(scope)) add(*outer);
    if (declaration.getIdentifier() != nullptr) m_out << ':' << declaration.getName();
    const bool is_nameless = llvm::isa<clang::TagDecl>(declaration) && declaration.getIdentifier() == nullptr;
    if (is_nameless || declaration.getDeclContext()->isFunctionOrMethod())
      m_out << '@' << real_position_of(declaration);

    if (const auto* record = llvm::dyn_cast<clang::CXXRecordDecl>(&declaration); record && record->isLambda()) {
      // That of a variable template's initialiser has no other tie to the template's arguments.
      if (const auto* owner =
              llvm::dyn_cast_or_null<clang::VarTemplateSpecializationDecl>(record->getLambdaContextDecl()))
        add(*owner);
    } else if (const auto* instance = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(&declaration)) {
      add(instance->getTemplateArgs().asArray());
    } else if (const auto* variable = llvm::dyn_cast<clang::VarTemplateSpecializationDecl>(&declaration)) {
      add(variable->getTemplateArgs().asArray());
    } else if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration)) {
      if (const auto* arguments = function->getTemplateSpecializationArgs()) add(arguments->asArray());
    }
  }

private:
  void add(llvm::ArrayRef<clang::TemplateArgument> arguments) {
    m_out << '<';
    for (const clang::TemplateArgument& argument : arguments) {
      if (argument.getKind() == clang::TemplateArgument::Type)
        add(argument.getAsType());
      else if (argument.getKind() == clang::TemplateArgument::Pack)
        add(argument.pack_elements());
      else
        argument.print(m_context.getPrintingPolicy(), m_out, true);
      m_out << ',';
    }
    m_out << '>';
  }

  const clang::ASTContext& m_context;
  std::string m_text;
  llvm::raw_string_ostream m_out{m_text};
  llvm::DenseMap<const clang::Decl*, unsigned> m_numbers;
};

} // namespace

std::string identity_of(clang::QualType type, const clang::ASTContext& context) {
  speller spelling(context);
  spelling.add(type);
  return spelling.digest();
}

std::string identity_of(const clang::NamedDecl& declaration) {
  speller spelling(declaration.getASTContext());
  spelling.add(declaration);
  return spelling.digest();
}

kernel_description describe_name(clang::QualType name, const clang::ASTContext& context) {
  kernel_description kernel;
  kernel.name_identity = identity_of(name, context);
  const auto as_text = [](const std::string& bytes) {
    return llvm::json::isUTF8(bytes) ? bytes : llvm::json::fixUTF8(bytes);
  };
  kernel.title = as_text(name.getAsString(context.getPrintingPolicy()));
  if (const clang::TagDecl* named = name->getAsTagDecl()) kernel.position = as_text(position_of(*named));
  return kernel;
}

std::string position_of(const clang::Decl& declaration) {
  const clang::PresumedLoc place = place_of(declaration);
  return place.isValid() ? text_of(place.getFilename(), place) : "";
}

} // namespace falx::detail::frontend
