// Puts aside the program's macros that have a name in common with Falx's headers, such as N, T or Real. Each public
// header includes this before its other includes, and restore_macros.inc at its end. The pairs may nest.
//
// The build writes the list of names. libfalx itself is compiled without it.
#if __has_include(<falx_names/hide_macros.inc>)
#include <falx_names/hide_macros.inc>
#endif
