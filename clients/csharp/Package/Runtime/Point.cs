#nullable enable
using System;

namespace Pineal
{
    /// <summary>A place in the contract's units, with x to the right and y down. Z counts only for distance.</summary>
    public readonly struct Point
    {
        /// <summary>A place on the plane.</summary>
        public Point(double x, double y) => (X, Y, Z, HasZ) = (x, y, 0, false);

        /// <summary>A place with a height.</summary>
        public Point(double x, double y, double z) => (X, Y, Z, HasZ) = (x, y, z, true);

        /// <summary>To the right.</summary>
        public double X { get; }

        /// <summary>Down the level's rows.</summary>
        public double Y { get; }

        /// <summary>The height, or 0.</summary>
        public double Z { get; }

        internal bool HasZ { get; }

        /// <summary>The length of the straight line to another.</summary>
        public double DistanceTo(Point other)
        {
            var (x, y, z) = (other.X - X, other.Y - Y, other.Z - Z);
            return Math.Sqrt(x * x + y * y + z * z);
        }

        /// <inheritdoc/>
        public override string ToString() => ((Value)this).ToString();
    }
}
