/-! # `min` and `max` of nodes -/

namespace Xval

scoped instance : Min (Fin n) := minOfLe
scoped instance : Max (Fin n) := maxOfLe

end Xval
