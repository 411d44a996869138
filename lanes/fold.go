package lanes

// Fold reads v as rows of the given width, which must divide its length. It shares v's memory.
func (v Vec) Fold(width int) *Mat { return &Mat{v, len(v) / width, width} }
