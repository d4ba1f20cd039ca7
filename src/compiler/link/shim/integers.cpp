// The integer division of <cstdlib> and <cinttypes>.

template <class T> struct division {
  T quot;
  T rem;
};

template struct division<int>;
template struct division<long>;
template struct division<long long>;

extern "C" {
division<int> div(int x, int y) { return {x / y, x % y}; }
division<long> ldiv(long x, long y) { return {x / y, x % y}; }
division<long long> lldiv(long long x, long long y) { return {x / y, x % y}; }
division<long> imaxdiv(long x, long y) { return {x / y, x % y}; }
long imaxabs(long x) { return x < 0 ? -x : x; }
}
