// falx::views::zip
#pragma once

#include <falx/algorithm/ranges/zip_view.hpp>
