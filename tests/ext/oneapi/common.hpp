#pragma once

#include "support/support.hpp"

namespace oneapi_ext = sycl::ext::oneapi;
namespace experimental = sycl::ext::oneapi::experimental;
using namespace falx::test;
using values = std::vector<int>;
