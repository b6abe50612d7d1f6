import Hullproof.Meaning.Constructions
import Hullproof.Meaning.Logistic
import Hullproof.Meaning.Pairs
/-! # What a certificate says

Each kind of claim gives one or more statements. This file only lists them. What a statement says is
the definition of the same name in the file of its family. That file and what it imports are all
that a reader of the statement must agree with. -/
namespace Hullproof

inductive Statement
  -- Meaning/Hulls.lean
  | separation (depth : Nat) (first second : Selection) (weights : Array Rat) (bias : Rat)
  | overlap (depth : Nat) (first second : Selection)
  | margin (depth : Nat) (first second : Selection) (lower upper : Rat)
  | inputMargin (depth : Nat) (first second : Selection) (weights : Array Rat) (gap lower : Rat)
  | decomposition (depth : Nat) (part owner : Array Nat)
  | lowerBound (classes : List Nat) (together : List (List Nat)) (parts : Nat)
  | errors (depth : Nat) (first second : Selection) (weights : Array Rat) (bias : Rat)
      (wrong : List Nat) (lower : Nat)
  | classDistance (k : Nat) (lower upper : Rat)
  -- Meaning/Logistic.lean
  | aliased (weights : Array Rat)
  | separated (m : Model) (beaten : Array (List Nat))
  | estimate (m : Model) (j : Nat) (e : Estimate)
  -- Meaning/Values.lean
  | classification
  | values (inputs outputs : Matrix)
  | ray (origin direction : Array Rat) (winner : Nat) (growth : Rat)
  | radius (radii : Array Rat)
  -- Meaning/Distances.lean
  | ratio (start depth : Nat) (first second : Array Rat) (ratio : Rat)
  | leastRatio (node : Nat) (first second : Array Rat) (least : Rat)
  | distortion (depth : Nat) (set : Selection) (smallest largest : Rat)
  | distance (start depth : Nat) (lower upper : Rat)
  | twoSided (layer : Nat) (units : Array Nat)
  | gram (layer : Nat) (units : Array Nat) (penalty : Rat) (projectorRank rank : Option Nat)
  | spectrum (layer : Nat) (units : Array Nat) (lower upper : Rat)
  | change (layer : Nat) (earlier : Matrix) (bound : Rat)
  | norm (node operand : Nat) (bound : Rat)
  | stretch (node : Nat) (bound : Rat)
  -- Meaning/Constructions.lean
  | vanishes (k : Nat)
  | construction (number : Nat) (part owner : Array Nat)
  | orthogonal (depth : Nat)
  -- Meaning/Floats.lean
  | valuesWithin (inputs outputs : Matrix) (error : Rat)
  | drift (size bound : Rat)
  | rounding (p : Precision) (row : Nat) (error : Array Rat)
  | outside (row : Nat) (given error : Array Rat) (isOutside : Bool)
  | floatClassification (p : Precision) (except : List Nat)
  -- Meaning/Regions.lean
  | region (d : Domain) (cases : Cases) (p : Option Precision)
  | counterexample (d : Domain) (cases : Cases) (k : Nat) (input : Array Rat) (p : Option Precision)
  | robust (around : Neighbourhood) (own : Nat) (p : Option Precision)
  | broken (around : Neighbourhood) (own : Nat) (input : Array Rat) (p : Option Precision)
  -- Meaning/Pairs.lean
  | allPairs (d : Domain) (r : Ratio)
  | onePair (d e : Domain) (x y : Array Rat) (r : Ratio)

def Statement.Holds (K : Type) [OrderedField K] (c : Subject) : Statement → Prop
  | separation d A B w b => Says.separation K c d A B w b
  | overlap d A B => Says.overlap K c d A B
  | margin d A B lower upper => Says.margin K c d A B lower upper
  | inputMargin d A B w gap lower => Says.inputMargin K c d A B w gap lower
  | decomposition d part owner => Says.decomposition K c d part owner
  | lowerBound classes together parts => Says.lowerBound K c classes together parts
  | errors d A B w b wrong lower => Says.errors K c d A B w b wrong lower
  | classDistance k lower upper => Says.classDistance K c k lower upper
  | aliased w => Says.aliased c w
  | separated m beaten => Says.separated K c m beaten
  | estimate m j e => Says.estimate K c m j e
  | classification => Says.classification K c
  | values X Y => Says.values K c X Y
  | ray origin direction winner growth => Says.ray K c origin direction winner growth
  | radius radii => Says.radius K c radii
  | ratio s d x y r => Says.ratio K c s d x y r
  | leastRatio v x y r => Says.leastRatio K c v x y r
  | distortion d set smallest largest => Says.distortion K c d set smallest largest
  | distance s d lower upper => Says.distance K c s d lower upper
  | twoSided l units => Says.twoSided c l units
  | gram l units penalty projectorRank rank => Says.gram c l units penalty projectorRank rank
  | spectrum l units lower upper => Says.spectrum K c l units lower upper
  | change l earlier bound => Says.change K c l earlier bound
  | norm v k bound => Says.norm K c v k bound
  | stretch v bound => Says.stretch K c v bound
  | vanishes k => Says.vanishes K c k
  | construction number part owner => Says.construction K c number part owner
  | orthogonal depth => Says.orthogonal K c depth
  | valuesWithin X Y error => Says.valuesWithin K c X Y error
  | drift size bound => Says.drift K c size bound
  | rounding p i error => Says.rounding K c p i error
  | outside i given error isOutside => Says.outside K c i given error isOutside
  | floatClassification p except => Says.floatClassification K c p except
  | region d cases p => Says.region K c d cases p
  | counterexample d cases k x p => Says.counterexample K c d cases k x p
  | robust around own p => Says.robust K c around own p
  | broken around own x p => Says.broken K c around own x p
  | allPairs d r => Says.allPairs K c d r
  | onePair d e x y r => Says.onePair K c d e x y r

end Hullproof
