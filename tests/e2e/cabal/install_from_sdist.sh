#!/bin/bash
# A package builds from its source archive, whose .cu.c files only include the real .cu files.
. "$(dirname "$0")/../lib.sh"
. "$HERE/packages.bash"

need cabal
usual_packages
for name in caller twice; do
  mv kernels/cbits/$name.cu{.c,}
  echo "#include \"$name.cu\"" >kernels/cbits/$name.cu.c
done
sed -i 's#^extra-source-files:#& cbits/*.cu#' kernels/kernels.cabal
cabal sdist all -o "$PWD/archives"
rm -r kernels app dist-newstyle
echo "packages: $(echo archives/*)" >cabal.project
cabal install --offline app --installdir=bin --install-method=copy --disable-executable-stripping
works bin/app 'answer sm_90'
