import Hullproof.Algebra.Grid
import Hullproof.Algebra.Kernel
import Hullproof.Check
/-! A convolution's norm from its kernel, by squaring its Gram kernel. -/
namespace Hullproof

/-- Schur's test, where `P` and `Q` share the square of each tap. -/
@[inline] def Kernel.schur (k : Kernel) (P Q : Nat → Nat → Rat) (limit : Rat) :
    Test (k.Below (limit ^ 2)) := do
  let L := k.blocks * k.stride
  let ⟨⟨hC, hs, pos⟩⟩ ← need (0 < k.channels ∧ 0 < k.stride ∧ 0 ≤ limit) "the bound is too small"
  let ⟨rows⟩ ← need (∀ a < k.channels, sum L (P a) ≤ limit) "the bound is too small"
  let ⟨columns⟩ ←
    need (∀ b < k.stride, (∑ q < k.blocks, ∑ a < k.channels, Q a (q * k.stride + b)) ≤ limit)
      "the bound is too small"
  let ⟨shared⟩ ← need (∀ a < k.channels, ∀ j < L, 0 ≤ P a j ∧ 0 ≤ Q a j ∧
    (k.tap a j : Rat) ^ 2 ≤ P a j * Q a j) "a tap is badly shared"
  proved fun K _ m n => by
    rw [ofRat_sq, Lean.Grind.Semiring.pow_two]
    refine sliding_schur (blocks := k.blocks) (P := fun a j => if j < L then ⟦P a j⟧ else 0)
      (Q := fun a j => if j < L then ⟦Q a j⟧ else 0)
      hC hs (cast_nonneg K pos) (fun a ha j => ?_) (fun a _ j far => by simp [L, Nat.not_lt.2 far])
        (fun a ha => ?_) (fun b hb => ?_) m n
    · split <;> rename_i hj
      · have h := shared a ha j hj
        exact ⟨cast_nonneg K h.1, cast_nonneg K h.2.1, by simpa using cast_le K h.2.2⟩
      · simp [Kernel.tap, show ¬ j < k.blocks * k.stride from hj, Lean.Grind.Semiring.pow_two]
    · simpa +contextual [L] using cast_le K (rows a ha)
    · have inside (q) (hq : q < k.blocks) : q * k.stride + b < L := block_lt hq hb
      simpa +contextual [inside] using cast_le K (columns b hb)

def Kernel.byMagnitudes (k : Kernel) : (limit : Rat) → Test (k.Below (limit ^ 2)) :=
  k.schur (fun a j => (k.tap a j).natAbs) fun a j => (k.tap a j).natAbs
/-- The sum of the blocks' Frobenius norms. -/
def Kernel.byBlocks (k : Kernel) (limit : Rat) : Test (k.Below (limit ^ 2)) :=
  let squares := table k.blocks fun q => table k.channels fun a =>
    (∑ b < k.stride, k.tap a (q * k.stride + b) ^ 2).toNat
  let norms := squares.map fun block => rootAbove block.sum
  k.schur (fun a j => mkRat (k.tap a j ^ 2 * norms.nth (j / k.stride))
    ((squares.nth (j / k.stride)).nth a))
    (fun a j => mkRat ((squares.nth (j / k.stride)).nth a) (norms.nth (j / k.stride))) limit

/-- The norm of the Gram kernel `k`, which reaches so far down and across, is at most `limit`. -/
def Kernel.bySquaring (k : Kernel) (down across : Nat) (limit : Rat) : (squarings : Nat) →
    Test (k.Below (limit ^ 2))
  | 0 => k.byMagnitudes limit <|> k.byBlocks limit
  | squarings + 1 => do
    let cut :=
      bitLength (k.filters.foldl (Array.foldl fun (most : Nat) w => max most w.natAbs) 0) - 24
    let t : Int := 2 ^ cut
    let loss : Rat := if cut = 0 then 0 else t * (2 * down + 1) * (2 * across + 1) * k.channels
    let rest := (limit - loss) / t
    let ⟨⟨hC, ha, hb, same⟩⟩ ← need (0 < k.channels ∧ 0 ≤ t * rest ∧ 0 ≤ loss ∧
      t * rest + loss = limit) "the bound is too small"
    let ⟨low⟩ ← (k.map (· % t)).byMagnitudes loss
    let ⟨high⟩ ← (k.map (· / t)).gram.bySquaring (2 * down) (2 * across) (rest ^ 2) squarings
    proved (same ▸ .of_rounded hC ha hb (.of_gram hC (sq_nonneg rest) high) low)

def injects (m : Nat) (φ : Array Nat) : Test (∃ n, Injects φ.nth m n) := do
  let n := φ.foldl max 0 + 1
  let back := m.fold (fun i _ back => back.set! (φ.nth i) i) (Array.replicate n 0)
  let ⟨h⟩ ← need (∀ i < m, φ.nth i < n ∧ back.nth (φ.nth i) = i) "two places are laid on one"
  proved ⟨n, fun i hi => (h i hi).1, fun i hi k hk e => by rw [← (h i hi).2, e, (h k hk).2]⟩

/-- A's integers are a submatrix of the kernel's, at the rows φ and the columns ψ. -/
def Kernel.contains (k : Kernel) (A : Matrix) (m n : Nat) (φ ψ : Array Nat) (limit : Rat)
    (below : k.Below limit) :
    Test (∀ (K : Type) [OrderedField K], NormBelow (K := K) m n A.row ⟦A.scale ^ 2 * limit⟧) := do
  let (⟨rows⟩, ⟨columns⟩, ⟨pos⟩) :=
    (← injects m φ, ← injects n ψ, ← need (0 ≤ limit) "the bound is negative")
  let ⟨same⟩ ← each m (P := fun i => ∀ j < n, Terms.at (A.rows.nth i) j =
      if φ.nth i / k.channels * k.stride ≤ ψ.nth j then k.tap (φ.nth i % k.channels)
          (ψ.nth j - φ.nth i / k.channels * k.stride) else 0) fun i _ => do
    let row := Terms.dense (A.rows.nth i) n
    let start := φ.nth i / k.channels * k.stride
    let a := φ.nth i % k.channels
    let ⟨h⟩ ← need (∀ j < n, row.nth j = if start ≤ ψ.nth j then k.tap a (ψ.nth j - start) else 0)
      "the kernel is not that of the matrix"
    proved fun j hj => (Terms.nth_dense _ hj).symm.trans (h j hj)
  proved fun K _ => by
    obtain ⟨M, rows⟩ := rows; obtain ⟨N, columns⟩ := columns
    rw [ofRat_mul, ofRat_sq]
    refine (((below K M N).submatrix (cast_nonneg K pos) rows columns).scale ⟦A.scale⟧).congr
      fun i hi j hj => ?_
    rw [Matrix.row, Matrix.entry_eq, same i hi j hj, ofRat_mul, Kernel.matrix, sliding]
    split <;> simp

/-- The *near* side of a convolution is that whose positions are multiplied by the stride. -/
def Convolution.normBelow (c : Convolution) (A : Matrix) (m n squarings : Nat) (bound : Rat) :
    Test (∀ (K : Type) [OrderedField K], NormBelow (K := K) m n A.row ⟦bound ^ 2⟧) := do
  let (V, H, outputs) := (c.vertical, c.horizontal, c.filters.rows.size)
  let sides {α} (input output : α) := if c.transposed then (input, output) else (output, input)
  let ((near, far), (nearTall, farTall), (nearWide, farWide)) :=
    (sides c.channels outputs, sides V.inputs V.outputs, sides H.inputs H.outputs)
  let reach (axis : Axis) := (axis.taps - 1) * axis.dilation / axis.stride
  -- A row of the plane has room for the image, and for the widest Gram kernel.
  let line :=
    max (2 * reach H * 2 ^ squarings) (max (nearWide + reach H) ((farWide + H.pad) / H.stride)) + 1
  let stride := V.stride * H.stride * far
  let place (channel y x : Nat) :=
    (y / V.stride * line + x / H.stride) * stride + (y % V.stride * H.stride + x % H.stride) * far +
      channel
  let blocks := reach V * line + reach H + 1
  let filters := outputs.fold (init := Array.replicate near (Array.replicate (blocks * stride) 0))
      fun o _ filters =>
    (c.filters.rows.nth o).foldl (init := filters) fun filters (t, weight) =>
      let (a, b) :=
        sides (o / (outputs / c.groups) * (c.channels / c.groups) + t / (V.taps * H.taps)) o
      filters.modify a (·.set! (place b (t % (V.taps * H.taps) / H.taps * V.dilation)
        (t % H.taps * H.dilation)) weight)
  let k : Kernel := ⟨near, stride, blocks, filters⟩
  let φ := table (near * nearTall * nearWide) fun r =>
    (r / nearWide % nearTall * line + r % nearWide) * near + r / (nearTall * nearWide)
  let ψ := table (far * farTall * farWide) fun j => place (j / (farTall * farWide))
    (j / farWide % farTall + V.pad) (j % farWide + H.pad)
  let limit := (bound / A.scale) ^ 2
  let ⟨⟨hC, same⟩⟩ ←
    need (0 < k.channels ∧ A.scale ^ 2 * limit = bound ^ 2) "the convolution is empty"
  let ⟨squared⟩ ← k.gram.bySquaring (reach V) (reach H) limit squarings
  have below : k.Below limit := .of_gram hC (sq_nonneg _) squared
  if c.transposed then
    let ⟨h⟩ ← k.contains (A.transpose m n) n m φ ψ limit below
    proved fun K _ => .transpose (cast_nonneg K (sq_nonneg _)) (same ▸ (h K).congr fun _ hj _ hi =>
      (A.row_transpose hj hi).symm)
  else
    let ⟨h⟩ ← k.contains A m n φ ψ limit below
    proved (same ▸ h)

end Hullproof
