// libfalx's side of the work-groups that the passes compile. Most of it is declared in pass_protocol.hpp.
#pragma once

namespace falx::detail::cpu {

/// Whether `address` lies in the calling thread's result of __falx_cpu_workspace.
bool is_in_workspace(const void* address);

} // namespace falx::detail::cpu
