#!/bin/bash
# cuDNN and NCCL are not part of the toolkit, so they are also sought where the linker looks.
. "$(dirname "$0")/../lib.sh"
. "$TOOLS/toolkits.sh"

own_toolkit
stand_in cudnn/libcudnn.so.9 cudnnCreate
stand_in nccl/libnccl.so.2 ncclGetVersion
user_of cudnnCreate ncclGetVersion
LIBRARY_PATH=$PWD/nccl quiet gpu-ld user.o -Lcudnn -o app
LD_LIBRARY_PATH=cudnn:nccl exits_with 3 ./app
