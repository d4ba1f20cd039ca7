// Undoes hide_macros.inc.
#if __has_include(<falx_names/restore_macros.inc>)
#include <falx_names/restore_macros.inc>
#endif
