import Hullproof.Algebra.Hull
import Hullproof.Rules.Given
/-! `separation`, `overlap` and `decomposition`, and the band and the points that `margin` uses
too. -/
namespace Hullproof
open Json
variable {c : Subject} {depth : Nat}

/-- The products of the middles with `w`. They are taken all at once, when many are first needed. -/
structure Levels (images : Images c depth) (w : Vec) where
  all : Thunk (Option { all : Matrix //
    ∀ i < c.count, all.entry i 0 = images.middles.dot (c.width depth) w i })
def Images.levels (images : Images c depth) (w : Vec) : Levels images w :=
  ⟨.mk fun _ => images.times w⟩
def Levels.at {images : Images c depth} {w} (known : Levels images w) (rows : List Nat) :
    { levels : List Rat // levels = rows.map (images.middles.dot (c.width depth) w) } :=
  match if c.count < 32 * rows.length then known.all.get else none with
  | none => ⟨_, rfl⟩
  | some ⟨all, same⟩ =>
    ⟨rows.map fun i =>
        if i < c.count then all.entry i 0 else images.middles.dot (c.width depth) w i,
      List.map_congr_left fun i _ => by split; exact same i ‹_›; rfl⟩

/-- The least and the greatest of w · x on the hull of some images. -/
def Levels.band {images : Images c depth} {w} (known : Levels images w) (rows : List Nat) :
    { ends : Rat × Rat // ∀ (K : Type) [FieldFor c.graph K] (S : Nat → Prop) (x : Nat → K),
      InHull (c.width depth) (c.image depth) S x → (∀ i, S i → i < c.count ∧ i ∈ rows) →
      ⟦ends.1⟧ ≤ dot (c.width depth) w.val x ∧ dot (c.width depth) w.val x ≤ ⟦ends.2⟧ } :=
  let ⟨levels, listed⟩ := known.at rows
  let room := if images.error = 0 then 0 else w.abs.sum (c.width depth) * images.error
  ⟨((least levels id).1 - room, room - (least levels (-·)).1), fun K _ S x hull sub => by
    have wide : (⟦room⟧ : K) = dot (c.width depth) w.abs.val fun _ => ⟦images.error⟧ := by
      rw [dot, ← sum_mul, ← Vec.ofRat_sum, ← ofRat_mul]; simp only [room]; split
      · rw [‹images.error = 0›, Rat.mul_zero]
      · rfl
    have level (i) (hi : S i) : ∃ a ∈ levels,
        Near (dot (c.width depth) (w.val (K := K)) (c.image depth i)) ⟦a⟧ ⟦room⟧ :=
      ⟨_, listed ▸ List.mem_map_of_mem (sub i hi).2, by
        rw [Matrix.ofRat_dot, Matrix.apply, dot_comm (x := images.middles.row i), wide]
        exact Near.dot (fun j _ => w.near_abs j) fun _ => images.near K (sub i hi).1⟩
    refine ⟨hull.le_dot fun i hi => ?_, hull.dot_le fun i hi => ?_⟩ <;>
      obtain ⟨a, ha, _, _⟩ := level i hi <;> rw [ofRat_sub] <;> clear level wide sub listed
    · have : (⟦(least levels id).1⟧ : K) ≤ ⟦a⟧ := cast_le K ((least levels id).2 a ha)
      clear_value room; grind
    · have := cast_le K ((least levels (-·)).2 a ha); rw [ofRat_neg] at this
      clear_value room; grind⟩

def Levels.bandOf {images : Images c depth} {w} (known : Levels images (.of w)) (set : Selection) :
    { ends : Rat × Rat // ∀ (K : Type) [FieldFor c.graph K] (x : Nat → K), c.Hull depth set x →
      ⟦ends.1⟧ ≤ dot (c.width depth) (vector w) x ∧ dot (c.width depth) (vector w) x ≤ ⟦ends.2⟧ } :=
  let ⟨ends, h⟩ := known.band (c.members set)
  ⟨ends, fun K _ x hull => by simpa using h K _ x hull fun i hi => ⟨hi.1, Subject.mem_members.2 hi⟩⟩

/-- A weighted mean of some rows of a matrix. -/
structure Mean (n : Nat) (points : Matrix) where
  (rows : List Nat) (point : Vec)
  inside : ∀ (K : Type) [OrderedField K], InHull (K := K) n points.row (· ∈ rows) point.val

def readMean (n count : Nat) (points : Matrix) (json : Json) : Check (Mean n points) := do
  json.allow "rows weights"
  let rows := (← json.field "rows" (list count)).toArray
  let weights ← json.field "weights" (vec rows.size)
  let ⟨nonneg⟩ ← need (∀ k < rows.size, 0 ≤ weights.nth k) "a weight is negative"
  let ⟨one⟩ ← need (weights.sum rows.size = 1) "the weights do not add up to 1"
  return ⟨rows.toList, points.combine rows.size n weights rows.nth, fun K _ =>
    ⟨rows.size, rows.nth, weights.val,
      fun k hk => ⟨by simpa using nth_mem hk, cast_nonneg K (nonneg k hk)⟩,
      by simpa using cast_eq K one, fun j hj => Matrix.val_combine _ _ _ _ hj⟩⟩

/-- A combination of the middles, which is near a point of the hull. -/
def Images.hullPoint (images : Images c depth) (set : Selection) (json : Json) :
    Check { x : Vec // ∀ (K : Type) [FieldFor c.graph K], ∃ y : Nat → K, c.Hull depth set y ∧
      ∀ j < c.width depth, Near (y j) (x.val j) ⟦images.error⟧ } := do
  let mean ← readMean (c.width depth) c.count images.middles json
  let ⟨sub⟩ ← need (∀ i ∈ mean.rows, c.Has set i) "it uses a row that is not in its set"
  return ⟨mean.point, fun K _ => (mean.inside K).near fun i hi =>
    ⟨sub i hi, fun _ => images.near K (sub i hi).1⟩⟩

def Subject.readTwoSets (c : Subject) (claim : Json) : Check (Selection × Selection) := do
  let (first, second) := (← claim.field "first" c.readSet, ← claim.field "second" c.readSet)
  require (isDistinct (c.members first ++ c.members second)) "the two sets have a row in common"
  return (first, second)

def separation : Rule := fun {c} given claim => do
  claim.allow "kind first second weights bias depth"
  let depth ← c.readDepth claim
  let (first, second) ← c.readTwoSets claim
  let (w, b) := (← claim.field "weights" (row (c.width depth)), ← claim.field "bias" number)
  let images ← given.enclosures depth
  let levels := images.levels (.of w)
  let ⟨above, onFirst⟩ := levels.bandOf first
  let ⟨below, onSecond⟩ := levels.bandOf second
  let ⟨pos⟩ ← need (0 < above.1 + b) s!"the function is {above.1 + b} at a point of the first set"
  let ⟨neg⟩ ← need (below.2 + b < 0) s!"the function is {below.2 + b} at a point of the second set"
  return [⟨.separation depth first second w b, fun K _ x => by
    have := cast_pos K pos; have := cast_neg K neg; have := onFirst K x; have := onSecond K x
    simp only [ofRat_add] at *; grind⟩]

def overlap : Rule := fun {c} given claim => do
  claim.allow "kind first second first_point second_point depth"
  let depth ← c.readDepth claim
  let (first, second) ← c.readTwoSets claim
  let ⟨images, exact⟩ ← given.images depth
  let x ← claim.field "first_point" (images.hullPoint first)
  let y ← claim.field "second_point" (images.hullPoint second)
  let ⟨same⟩ ← need (Vec.dist2 (c.width depth) x y ≤ 0) "the combinations give different points"
  return [⟨.overlap depth first second, fun K _ => by
    obtain ⟨a, inFirst, nearFirst⟩ := x.2 K; obtain ⟨b, inSecond, nearSecond⟩ := y.2 K
    refine ⟨a, inFirst, inSecond.same fun j hj => ?_⟩
    rw [((nearFirst j hj).mono (cast_le K (Std.le_of_eq exact))).eq,
      ((nearSecond j hj).mono (cast_le K (Std.le_of_eq exact))).eq]
    exact same_of_dist2 (by simpa using cast_le K same) j hj⟩]

def decomposition : Rule := fun {c} given claim => do
  claim.allow "kind parts hyperplanes pairs depth"
  let depth ← c.readDepth claim
  let parts ← claim.field "parts" (all (list c.count))
  let planes ← claim.field "hyperplanes" <| all fun plane => do
    plane.allow "weights bias"
    return (← plane.field "weights" (vec (c.width depth)), ← plane.field "bias" number)
  let pairs := (← claim.field "pairs" (list planes.size)).toArray
  require (c.classes.size > 1) "there is only one class"
  require (parts.toList.flatten.mergeSort == List.range c.count)
    "some point is not in exactly one part"
  let owner ← parts.mapM c.classOf
  let part := parts.size.fold (fun p _ part => (parts.nth p).foldl (·.set! · p) part)
    (Array.replicate c.count 0)
  let ⟨owned⟩ ← need (∀ i < c.count, part.nth i < owner.size ∧
    owner.nth (part.nth i) = c.labels.nth i) "a part is mixed"
  let ⟨inhabited⟩ ←
    need (∀ k < owner.size, ∃ i ∈ parts.nth k, i < c.count ∧ part.nth i = k) "a part is empty"
  let members := table owner.size fun p => (List.range c.count).filter (part.nth · = p)
  -- The place in `pairs` of each part's first pair with a later part.
  let foreign (p q : Nat) := (List.range q).countP fun r => p < r ∧ owner.nth r ≠ owner.nth p
  let first :=
    owner.size.fold (fun p _ first => first.push (first.back! + foreign p owner.size)) #[0]
  require (first.back! = pairs.size) "pairs does not name one hyperplane for each pair of parts"
  let ⟨images, _⟩ ← given.images depth
  let Apart (p q : Nat) := ∀ (K : Type) [FieldFor c.graph K] (x : Nat → K),
    InHull (c.width depth) (c.image depth) (fun k => k < c.count ∧ part.nth k = p) x →
    ¬ InHull (c.width depth) (c.image depth) (fun k => k < c.count ∧ part.nth k = q) x
  let ⟨apart⟩ ← each owner.size fun q hq =>
      each q (P := fun p => owner.nth p = owner.nth q ∨ Apart p q) fun p hp => do
    if same : owner.nth p = owner.nth q then proved (.inl same) else
    let (w, b) := planes.nth (pairs.nth (first.nth p + foreign p q))
    let levels := images.levels w
    let ⟨one, onOne⟩ := levels.band (members.nth p)
    let ⟨other, onOther⟩ := levels.band (members.nth q)
    let ⟨sides⟩ ← need (other.2 < -b ∧ -b < one.1 ∨ one.2 < -b ∧ -b < other.1)
      s!"parts {p} and {q} are not separated"
    proved <| .inr fun K _ x inOne inOther => by
      have := onOne K _ x inOne (by simp +contextual [members, Nat.lt_trans hp hq])
      have := onOther K _ x inOther (by simp +contextual [members, hq])
      rcases sides with ⟨s, t⟩ | ⟨s, t⟩ <;> have := cast_lt K s <;> have := cast_lt K t <;> grind
  return [⟨.decomposition depth part owner, fun K _ => ⟨fun i hi j hj ne x inOne inOther => by
    have ⟨si, oi⟩ := owned i hi
    have ⟨sj, oj⟩ := owned j hj
    rcases Nat.lt_trichotomy (part.nth i) (part.nth j) with h | h | h
    · exact (apart _ sj _ h).resolve_left (by omega) K x inOne inOther
    · rw [h] at oi; omega
    · exact (apart _ si _ h).resolve_left (by omega) K x inOther inOne, owned,
        fun k hk => (inhabited k hk).imp fun _ h => h.2⟩⟩]

end Hullproof
