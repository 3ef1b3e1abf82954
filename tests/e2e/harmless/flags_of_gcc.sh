#!/bin/bash
# gcc's flags for arithmetic, layout and the limits of the language hold for device code, or are refused by name.
# ptx SOURCE FLAG...: prints the PTX that gpu-ld makes.
. "$(dirname "$0")/../lib.sh"

need_time
ptx() {
  gpu-ld --gpu-arch=compute_90 -no-compress -O2 "${@:2}" -c "$1" -o ptx.o
  strings ptx.o
}
echo 'extern "C" __global__ void k(float* p, int* i) { p[0] = p[1] * p[2] + p[3]; *i = 1; p[4] = 0; i[1] = *i; }' >k.cu
ptx k.cu -ffp-contract=fast -ffp-contract=off | lacks 'fma\.'
ptx k.cu -ffp-contract=off -ffp-contract=fast | has 'fma\.'
ptx k.cu -Xcompiler -ffp-contract=off | has 'fma\.'
# The integer is read again after the store of a float, so -fno-strict-aliasing holds as it is.
ptx k.cu -fno-strict-aliasing | has 'ld\.global\.[ub]32'

cat >deep.cu <<'END'
template <int N> struct Count { enum { value = Count<N - 1>::value + 1 }; };
template <> struct Count<0> { enum { value = 0 }; };
constexpr int depth(int n) { return n == 0 ? 0 : depth(n - 1) + 1; }
constexpr long spin(long n) { long sum = 0; for (long i = 0; i < n; ++i) sum += i & 1; return sum; }
struct Bits { int bit : 1; };
static_assert(Bits{1}.bit == 1 && depth(1000) == 1000 && spin(3000000) == 1500000);
int xor = 0;
__global__ void k(int* out) { *out = Count<1000>::value; }
END
quiet gpu-ld -nostdlib -ftemplate-depth=2000 -fconstexpr-depth=2000 -fconstexpr-loop-limit=4000000 \
  -fconstexpr-ops-limit=200000000 -fno-signed-bitfields -fno-operator-names -c deep.cu

for flag in -fwrapv -fno-strict-overflow -ftrapv -mms-bitfields -mlong-double-64 -fabi-version=2 -fexec-charset=IBM1047 \
  -finput-charset=latin1 -fwide-exec-charset=UTF-16; do
  refused gpu-ld $flag -c k.cu -o app
  says "$flag cannot be used"
done
accepted() { gpu-ld --explain "$@" >/dev/null; }
accepted -fwrapv -fno-wrapv -fshort-wchar -fno-short-wchar -fexec-charset=UTF-8 -fabi-version=11 -ffast-math -c k.cu
accepted -Xcompiler -fwrapv -c k.cu
cp k.cu k.cu.c
accepted -fwrapv -c k.cu.c
