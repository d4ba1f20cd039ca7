// The complex type under its SyclCPLX names.
#pragma once

#include <falx/ext/complex/complex.hpp>
#include <falx/ext/complex/functions.hpp>
#include <falx/kernel/groups/group_algorithms.hpp>

namespace sycl::ext::cplx {

#define FALX_DETAIL_SHARE(name) using oneapi::experimental::name;
FALX_DETAIL_COMPLEX_FUNCTIONS(FALX_DETAIL_SHARE, FALX_DETAIL_SHARE)
#undef FALX_DETAIL_SHARE

using oneapi::experimental::complex;
using oneapi::experimental::is_gencomplex;
using oneapi::experimental::is_gencomplex_v;
using oneapi::experimental::is_genfloat;
using oneapi::experimental::is_genfloat_v;
using oneapi::experimental::is_mgencomplex;
using oneapi::experimental::is_mgencomplex_v;
using oneapi::experimental::polar;
using oneapi::experimental::pow;

using sycl::exclusive_scan_over_group;
using sycl::inclusive_scan_over_group;
using sycl::joint_exclusive_scan;
using sycl::joint_inclusive_scan;
using sycl::joint_reduce;
using sycl::reduce_over_group;

} // namespace sycl::ext::cplx

#ifdef _SYCL_CPLX_NAMESPACE
namespace _SYCL_CPLX_NAMESPACE {
using namespace ::sycl::ext::cplx;
}
#endif
