// The vector instructions that Go's assembler lacks, each with the mnemonic that a
// disassembler gives it. They take the numbers of registers, the destination last.

#define VFADD(m, n, d) WORD $(0x4e60d400 | m<<16 | n<<5 | d) // fadd vd.2d, vn.2d, vm.2d
#define VFSUB(m, n, d) WORD $(0x4ee0d400 | m<<16 | n<<5 | d) // fsub vd.2d, vn.2d, vm.2d
#define VFMUL(m, n, d) WORD $(0x6e60dc00 | m<<16 | n<<5 | d) // fmul vd.2d, vn.2d, vm.2d
#define VFDIV(m, n, d) WORD $(0x6e60fc00 | m<<16 | n<<5 | d) // fdiv vd.2d, vn.2d, vm.2d
#define VFCMEQ(m, n, d) WORD $(0x4e60e400 | m<<16 | n<<5 | d) // fcmeq vd.2d, vn.2d, vm.2d
#define VFCMGE(m, n, d) WORD $(0x6e60e400 | m<<16 | n<<5 | d) // fcmge vd.2d, vn.2d, vm.2d
#define VFCMGT(m, n, d) WORD $(0x6ee0e400 | m<<16 | n<<5 | d) // fcmgt vd.2d, vn.2d, vm.2d
#define VBIC(m, n, d) WORD $(0x4e601c00 | m<<16 | n<<5 | d) // bic vd.16b, vn.16b, vm.16b
#define VFSQRT(n, d) WORD $(0x6ee1f800 | n<<5 | d) // fsqrt vd.2d, vn.2d
#define VFRINTM(n, d) WORD $(0x4e619800 | n<<5 | d) // frintm vd.2d, vn.2d
#define VMVN(n, d) WORD $(0x6e205800 | n<<5 | d) // mvn vd.16b, vn.16b

// CONSTANT puts bits in the pool four times, to fill two vectors with one load.
#define CONSTANT(offset, bits) \
	DATA constants<>+(offset+0)(SB)/8, $bits; \
	DATA constants<>+(offset+8)(SB)/8, $bits; \
	DATA constants<>+(offset+16)(SB)/8, $bits; \
	DATA constants<>+(offset+24)(SB)/8, $bits
