#!/bin/bash
# A symbol adds its own library and no other.
. "$(dirname "$0")/../lib.sh"
. "$TOOLS/toolkits.sh"

own_toolkit
libraries=(
  libcublas.so.13:cublasCreate_v2 libcublasLt.so.13:cublasLtCreate libcufft.so.12:cufftPlan1d
  libcurand.so.10:curandCreateGenerator libcusolver.so.12:cusolverDnCreate
  libcusolverMg.so.12:cusolverMgCreate libcusparse.so.12:cusparseCreate libnvrtc.so.13:nvrtcCreateProgram
  libnvJitLink.so.13:__nvJitLinkCreate_13_0 libcudnn.so.9:cudnnCreate libnccl.so.2:ncclGetVersion
  libnppc.so.13:nppGetLibVersion libnpps.so.13:nppsAdd_32f_Ctx libnppial.so.13:nppiAdd_8u_C1RSfs_Ctx
  libnppig.so.13:nppiResize_8u_C1R_Ctx libnppif.so.13:nppiFilterBox_8u_C1R_Ctx
)
for pair in "${libraries[@]}"; do stand_in "$LIB/${pair%:*}" "${pair#*:}"; done

for pair in "${libraries[@]}"; do
  user_of "${pair#*:}"
  quiet gpu-ld -Wl,--no-as-needed user.o -o app
  same "${pair%:*}" "$(needed app | grep -E '^lib(cu|n)')"
  exits_with 2 ./app
done
