// The library calls of std::complex, in forms that vectors of items can make.
//
//   before:  %z = call <2 x float> @__mulsc3(float %a, float %b, float %c, float %d)
//            %size = call float @cabsf(<2 x float> %z)
//   after:   %z = call { float, float } @__mulsc3.pair(float %a, float %b, float %c, float %d) memory(none)
//            %size = call float @hypotf(float %real, float %imaginary)
#pragma once

#include "compiler/cpu/items/item_function.hpp"

namespace falx::cpu_passes {

/// Takes products, quotients and absolute values. A quotient of ordinary numbers needs no call.
void adopt_complex_calls(Function& function);

} // namespace falx::cpu_passes
