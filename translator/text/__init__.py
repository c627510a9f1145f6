"""What the back ends that write source code share: names, layout and templates."""
