// Value types and functions from the oneAPI extensions.
#pragma once
