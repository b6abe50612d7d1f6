import Hullproof.Reading.Subject
import Hullproof.Rules.AllPairs
import Hullproof.Rules.Errors
import Hullproof.Rules.Floats
import Hullproof.Rules.Lipschitz
import Hullproof.Rules.Logistic
import Hullproof.Rules.LowerBound
import Hullproof.Rules.Pairs
import Hullproof.Rules.Radius
import Hullproof.Rules.Regions
import Hullproof.Rules.Stretch
import Hullproof.Rules.Theorem
import Hullproof.Rules.Values
/-! The checker, and the theorem about it. -/
namespace Hullproof
open Json

/-- A claim waits for its turn, or else it reads no earlier one and is a task. -/
inductive Start | inTurn | atOnce | afterImages

/-- Each kind of claim, with the version of the format that it needs. -/
def rules : List (String × Nat × Start × Rule) := [
  ("separation", 1, .afterImages, separation), ("overlap", 1, .afterImages, overlap),
  ("margin", 1, .inTurn, margin), ("decomposition", 1, .inTurn, decomposition),
  ("lower_bound", 1, .inTurn, lowerBound), ("classification", 1, .inTurn, classification),
  ("values", 1, .inTurn, values), ("ratio", 1, .inTurn, ratio), ("ray", 1, .inTurn, ray),
  ("distortion", 1, .inTurn, distortion), ("radius", 1, .inTurn, radius),
  ("theorem", 1, .inTurn, paperTheorem), ("gram", 1, .inTurn, gram),
  ("spectrum", 1, .inTurn, spectrum), ("distance", 1, .inTurn, distance),
  ("lipschitz", 1, .inTurn, lipschitz),
  ("errors", 2, .inTurn, errors), ("logistic", 2, .inTurn, logistic), ("norm", 2, .inTurn, norm),
  ("stretch", 2, .inTurn, stretch), ("class_distance", 2, .inTurn, classDistance),
  ("change", 2, .inTurn, change), ("region", 2, .atOnce, region),
  ("counterexample", 2, .atOnce, counterexample), ("robust", 2, .atOnce, robust),
  ("broken", 2, .atOnce, broken), ("rounding", 2, .inTurn, rounding),
  ("float_classification", 2, .inTurn, floatClassification),
  ("drift", 3, .inTurn, drift), ("all_pairs", 3, .atOnce, allPairs),
  ("one_pair", 3, .atOnce, onePair)]

/-- Whether a claim can be a task. The images that it reads are worked out here. They need tasks of
their own, and a thread that waits for a thunk does not make way for those. -/
def Given.standsAlone {c} (given : Given c) (claim : Json) : Bool :=
  match (claim.field "kind" word).toOption.bind (rules.lookup ·) with
  | some (_, .atOnce, _) => true
  | some (_, .afterImages, _) =>
    (c.readDepth claim >>= fun depth => discard (given.enclosures depth)).isOk
  | _ => false

def proveClaims (c : Subject) (version : Nat) (claims : Array Json) : Check (List (Proved c)) := do
  let ⟨ordered⟩ ← need c.graph.Ordered "a node reads a later one"
  let stages := Stages.of ordered 0
  let images := c.allImages stages
  let grids := table 1001 fun bits => Thunk.mk fun _ => Stages.onGrid ordered bits
  let given : Given c := ⟨version, stages, grids, images, []⟩
  let prove (k : Nat) (facts : List (Proved c)) : Check (List (Proved c)) := do
    let kind ← within s!"claim {k}" (claims.nth k |>.field "kind" word)
    let some (since, _, rule) := rules.lookup kind
      | throw s!"claim {k} is of a kind that is not supported"
    require (since ≤ version) s!"claim {k} is of a later version"
    within s!"claim {k} ({kind})" (rule { given with facts } (claims.nth k))
  let tasks := claims.mapIdx fun k claim =>
    if claims.size > 1 && given.standsAlone claim then some (Task.spawn fun _ => prove k [])
    else none
  let mut facts := []
  for task in tasks, k in [:claims.size] do
    facts := (← match task with | some task => task.get | none => prove k facts) ++ facts
  let statements := facts.map (·.statement)
  let roundsItsInput : Statement → Bool
    | .counterexample _ _ _ x (some p) => x.any fun q => p.round q != some q
    | _ => false
  require (!statements.any (· matches .region _ _ (some _)) || !statements.any roundsItsInput)
    "a counterexample's run rounds its input, so it is none of those that a region claim covers"
  return facts.reverse

/-- What an accepted certificate is about, and what it says. The `notes` on how its files were read
are not proved. -/
structure Accepted where (subject : Subject) (notes : List String) (statements : List Statement)

def readAndProve (text : ByteArray) : Check ((c : Subject) × List String × List (Proved c)) := do
  let json ← Json.parse text
  json.field "format" (oneOf [("hullproof-certificate", ())])
  let version ← json.field "version" (between 1 3)
  let c ← readSubject version json
  let notes := (← json.optional "reading" (readNotes version)).getD [] ++
    (← json.optional "points" readOmitted).getD []
  let claims ← json.field "claims" items
  require (!claims.isEmpty) "there are no claims"
  return ⟨c, notes, ← proveClaims c version claims⟩

def check (text : ByteArray) : Except String Accepted :=
  (readAndProve text).map fun ⟨c, notes, proofs⟩ => ⟨c, notes, proofs.map (·.statement)⟩

/-- If the checker accepts, each statement that it returns holds in every linearly ordered field.
If the network has a curve or a staircase, the field's functions must be lawful. -/
theorem check_sound {text : ByteArray} {accepted : Accepted} (h : check text = .ok accepted)
    (K : Type) [OrderedField K] (laws : accepted.subject.graph.NeedsLaws → Lawful K) :
    ∀ statement ∈ accepted.statements, statement.Holds K accepted.subject := by
  unfold check at h
  generalize readAndProve text = found at h
  match found, h with
  | .ok ⟨_, _, _⟩, rfl => exact List.forall_mem_map.2 fun proof _ => @proof.holds K ⟨laws⟩

end Hullproof
