package lanes

const hasAssembly = false
