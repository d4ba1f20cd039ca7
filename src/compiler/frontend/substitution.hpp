// Evaluates the arguments of a type's attribute, which clang leaves as they stand in the template.
#pragma once

#include <clang/Sema/Sema.h>

#include <optional>

namespace falx::detail::frontend {

/// The value of `expression`, which is written in the declaration that `function` is an instance of.
std::optional<clang::APValue> evaluate_in(clang::Sema& sema, clang::FunctionDecl& function, clang::Expr& expression);

} // namespace falx::detail::frontend
