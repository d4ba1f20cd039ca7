// Reduction variables for parallel_for.
#pragma once
