pub mod blown_cavalry;
pub mod exhausted;
pub mod offensive;
