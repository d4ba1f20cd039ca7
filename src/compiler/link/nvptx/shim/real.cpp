// The functions of <cmath> that libdevice has under other names, or with other types.

extern "C" {
double __nv_scalbn(double, int);
float __nv_scalbnf(float, int);

static int clamp_exponent(long exponent) { return exponent < -4096 ? -4096 : exponent > 4096 ? 4096 : int(exponent); }
double scalbln(double x, long exponent) { return __nv_scalbn(x, clamp_exponent(exponent)); }
float scalblnf(float x, long exponent) { return __nv_scalbnf(x, clamp_exponent(exponent)); }
long lround(double x) { return __builtin_llround(x); }
long lroundf(float x) { return __builtin_llroundf(x); }
long lrint(double x) { return __builtin_llrint(x); }
long lrintf(float x) { return __builtin_llrintf(x); }
long labs(long x) { return x < 0 ? -x : x; }
}
