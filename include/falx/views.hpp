// falx::views::zip
#pragma once

#include <falx/core/hide_macros.inc>

#include <falx/algorithm/ranges/zip_view.hpp>

#include <falx/core/restore_macros.inc>
