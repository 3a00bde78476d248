//! Where the playback of a cascade stands.

/// Long cascades play faster, so that none takes much more than this.
const LONGEST_SECONDS: f64 = 9.0;
const STEP_SECONDS: f64 = 0.8;

/// Time is in steps. Between 2 and 3, the tries of step 3 are under way.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Timeline {
    time: f64,
    /// The step that time is moving towards.
    goal: usize,
    steps: usize,
    animated: bool,
}

impl Timeline {
    /// Plays from the start. Without animation, it shows the end and moves in jumps.
    pub fn new(steps: usize, animated: bool) -> Self {
        let time = if animated { 0.0 } else { steps as f64 };
        Self { time, goal: steps, steps, animated }
    }

    pub fn steps(&self) -> usize {
        self.steps
    }

    /// The last step that is complete.
    pub fn step(&self) -> usize {
        self.time as usize
    }

    /// How far the tries of the next step have got, from 0 to 1.
    pub fn flight(&self) -> f64 {
        if self.animated { self.time.fract() } else { 0.0 }
    }

    pub fn is_playing(&self) -> bool {
        self.time < self.goal as f64
    }

    pub fn pass(&mut self, seconds: f64) {
        let step_seconds = STEP_SECONDS.min(LONGEST_SECONDS / self.steps.max(1) as f64);
        self.time = (self.time + seconds / step_seconds).min(self.goal as f64);
    }

    pub fn play_or_pause(&mut self) {
        if self.is_playing() {
            return self.seek(self.step());
        }
        if self.step() == self.steps {
            self.time = 0.0;
        }
        self.goal = self.steps;
    }

    pub fn seek(&mut self, step: usize) {
        self.goal = step.min(self.steps);
        self.time = self.goal as f64;
    }

    pub fn forward(&mut self) {
        let next = (self.step() + 1).min(self.steps);
        if self.is_playing() || !self.animated {
            self.seek(next);
        }
        self.goal = next;
    }

    pub fn back(&mut self) {
        self.seek(self.step().saturating_sub(1));
    }
}
