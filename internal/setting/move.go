package setting

import "reflect"

// MoveFiles gives every [File] in the settings, which are a pointer, the path that move returns.
func MoveFiles(settings any, move func(path string) string) {
	moveFiles(reflect.ValueOf(settings), move)
}

func moveFiles(v reflect.Value, move func(string) string) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		moveFiles(v.Elem(), move)
	case reflect.Struct:
		for _, field := range v.Fields() {
			moveFiles(field, move)
		}
	case reflect.Slice:
		for i := range v.Len() {
			moveFiles(v.Index(i), move)
		}
	default:
		if v.CanSet() && v.Type() == reflect.TypeFor[File]() {
			v.SetString(move(v.String()))
		}
	}
}
