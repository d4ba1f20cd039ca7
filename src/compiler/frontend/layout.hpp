// Where things lie in a kernel's object.
#pragma once

#include "compiler/frontend/description.hpp"

#include <clang/AST/ASTContext.h>

#include <string>
#include <vector>

namespace falx::detail::frontend {

/// A base, a data member or a capture. An array counts its elements over all dimensions.
struct member {
  std::string name;
  std::uint64_t offset;
  clang::QualType element;
  std::uint64_t count = 1;
};

std::vector<member> members_of(const clang::CXXRecordDecl& record);

/// Describes each type once, with the types of its members.
class type_table {
public:
  type_table(const clang::ASTContext& context, std::vector<type_description>& types)
      : m_context(context), m_types(types) {}

  std::uint64_t index_of(clang::QualType type);

private:
  std::uint64_t index_of_capture(clang::QualType type);

  const clang::ASTContext& m_context;
  std::vector<type_description>& m_types;
  llvm::DenseMap<const clang::Type*, std::uint64_t> m_indices;
};

/// The lists of a falx::detail::object_places.
struct object_places {
  std::u32string accessors;
  std::u32string pointers;
};

object_places places_in(clang::QualType type, const clang::ASTContext& context);

/// Whether code that holds a `type` as const may still change it: it has a mutable member, or casts const away.
bool may_write_itself(clang::QualType type);

} // namespace falx::detail::frontend
