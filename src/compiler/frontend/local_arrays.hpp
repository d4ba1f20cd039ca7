// A local accessor's shape and place are values of the kernel's object, though most programs write constants for them.
#pragma once

#include "compiler/frontend/description.hpp"

#include <clang/AST/ASTContext.h>

namespace falx::detail::frontend {

/// What the local accessors that lambdas in `object` capture will probably hold. A launch must check it.
std::vector<likely_word> predict_local_arrays(clang::QualType object);

} // namespace falx::detail::frontend
